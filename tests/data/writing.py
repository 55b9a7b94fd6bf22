"""Rows of cells as the bytes of each binary format, and those bytes read again."""

import io

import openpyxl
import xlwt
from scipy.io import savemat

from mlviz.data.choice import Choice
from mlviz.data.own import OwnFile
from mlviz.settings.loading import told


def read(content, name="sample.csv", **options):
    return OwnFile(name, content).table(told(**options))


def choose(content, task, features="all", target="", **options):
    file = OwnFile("sample", content.encode() if isinstance(content, str) else content)
    return file.dataset(Choice(task, features, target, reading=told(**options)))


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def xlsx(far=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far:
        sheet[far] = 1
    return saved(book.save)


def xls(rows, far=None):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            if cell is not None:
                sheet.write(i, j, cell)
    if far:
        sheet.write(*far, 1)
    return saved(book.save)


def mat(compress=True, **variables):
    return saved(lambda file: savemat(file, variables, do_compression=compress))
