"""The icons are glyphs of Material Icons Round (Apache-2.0), so they are smooth at any density.

icons.otf holds only these. After a change, make it again from the `material-icons` package:
fonttools subset material-icons-round.woff --text=GLYPHS --layout-features= --flavor=none
"""

from pathlib import Path

FONT = Path(__file__).with_name("icons.otf")
GLYPHS = {
    "analogy": "\uea18",  # sync_alt
    "ask": "\ue0ca",  # chat_bubble
    "back": "\ue5c4",  # arrow_back
    "benchmark": "\ue9e4",  # speed
    "bin": "\ue938",  # restore_from_trash
    "bits": "\ue9b0",  # grid_view
    "calendar": "\ue878",  # event
    "checklist": "\ue6b1",  # checklist
    "choose": "\ue5c5",  # arrow_drop_down
    "classify": "\ue892",  # label
    "clear": "\ue5cd",  # close
    "compare": "\ueaf4",  # join_inner
    "delete": "\ue92e",  # delete_outline
    "done": "\ue5ca",  # check
    "edit": "\ue3c9",  # edit
    "info": "\ue88f",  # info_outline
    "lab": "\uea4b",  # science
    "models": "\ue53b",  # layers
    "more": "\ue5d4",  # more_vert
    "next": "\ue5cc",  # chevron_right
    "notes": "\uf1fc",  # sticky_note_2
    "plus": "\ue145",  # add
    "search": "\ue8b6",  # search
    "send": "\ue5d8",  # arrow_upward
    "settings": "\ue8b8",  # settings
    "star": "\ue83a",  # star_border
    "starred": "\ue838",  # star
    "teach": "\ue80c",  # school
    "ticked": "\ue834",  # check_box
    "translate": "\ue8e2",  # translate
    "undo": "\ue166",  # undo
    "unticked": "\ue835",  # check_box_outline_blank
    "words": "\uea19",  # menu_book
}
