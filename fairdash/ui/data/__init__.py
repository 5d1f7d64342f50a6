"""The Data page, on which an author uploads files and checks how they are read.

`files` takes the files in, and `upload` holds them with the author's edits. `draft` runs the
importer on them. `importing` lays out the page: the `card` with its menus, the finer controls
(`factors`, `scale`, `rows`, `columns`), and the `review`. `accepting` turns the draft into a study.
"""
