"""Finding a PDF's columns, paragraphs and tables from where its words are printed."""
