"""Converting HTML, PDF and Word layouts to plain text, with blank lines between paragraphs.

Headings are marked as in Markdown, table cells are separated by ` | `, and a superscript footnote
mark becomes `[^1]`.
"""
