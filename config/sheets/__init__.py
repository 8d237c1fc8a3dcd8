"""The one reader and the one writer of spreadsheets."""

from config.sheets.grid import DateCell, Grid, Row
from config.sheets.reading import decode, is_workbook, read_bytes, read_grids
from config.sheets.table import Columns, Table, find_table, header_key, read_table
from config.sheets.writing import Cell, Sheet, save_table, write_csv, write_xlsx
from config.text import fold, parse_number

__all__ = [
    "Cell",
    "Columns",
    "DateCell",
    "Grid",
    "Row",
    "Sheet",
    "Table",
    "decode",
    "find_table",
    "fold",
    "header_key",
    "is_workbook",
    "parse_number",
    "read_bytes",
    "read_grids",
    "read_table",
    "save_table",
    "write_csv",
    "write_xlsx",
]
