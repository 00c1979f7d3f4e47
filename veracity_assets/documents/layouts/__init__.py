"""Laid-out files as plain text: a paragraph or a table's row between blank lines.

Headings are marked as in Markdown, cells are parted by ` | `, and a raised mark is `[^1]`.
"""
