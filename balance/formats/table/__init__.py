"""Reading and writing rosters as tables: CSV, workbooks, Markdown, JSON and DataFrames."""
