"""What one browser tab holds: its address, its open study and its unsaved work.

A page meets the modules in this order.

1. `address` holds the settings in the page's URL, such as `?data=example&view=wilcoxon`. Controls
   read and write them, so a link shows the same view again.
2. `open_study` turns the setting `data` into a study. A page asks it for the study or its ratings,
   and gives it the author's edits. The study comes from one of two places:

   - `sources` gives the studies that a visitor did not make: a bundled study, or the readers' copy
     of a study that was shared by a link. `hosted_study` gives the file that the host named.
   - `own_studies` gives the studies whose secret keys this browser holds. It remembers which
     revision this tab is showing, and any edit that clashed with another tab's.

3. Behind `own_studies` is a `working_copy.WorkingCopy`: one author's study in the server's memory,
   with its undo steps. All her tabs share it, and it saves each change to the database.
   `working_copies` is the server's collection of them, by secret key.
4. `results` runs an analysis of the open study's ratings, through the server's cache and its job
   runner, and shows the progress of a long one. `evidence` does the same for a study's findings.

So `address`, `open_study` and `own_studies` keep state for one tab, in `st.session_state`. Working
copies and cached results belong to the whole server. `recovery` carries a tab's state through a
reload.
"""
