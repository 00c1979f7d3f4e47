"""Writing HTML, PDF, Word and PowerPoint layouts as Markdown, which `documents.blocks` parses."""
