"""Each token's features and its offsets as typed, as a graph beside bitlex."""

from importlib import import_module

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import bitlex
from bitlex.classifier.text_graph import TextGraph
from bitlex.table import stack_of
from bitlex.text.features import token_features
from bitlex_export.graphs.builder.tensor import Graph, placeholder
from bitlex_export.graphs.text import features, reader
from tests.export.graphs import languages

PIECES = [
    *(
        "Haus",
        "HÄUSER",
        "Ha\u0308user",
        "New York",
        "e-Mail",
        "geht's",
        "zqxJ",
        "Türenn",
        "İz",
        "ﬁN",
    ),
    *("5", "12345678", "٣", "3pm", "½", "€", "日", "ｶﾞ", "\u1112\u1161\u11ab", "👍🏽", "✈\ufe0f"),
    *(*"    \n,.:?¿“”'-()%#~", "\u00a0", "\u00ad", "…", "。", "Ａ", "𐐀"),
]


def test_features_and_offsets_are_those_of_bitlex(backend, tmp_path):
    own = stack_of(bitlex.load(languages.write(tmp_path / "table.blx"))).reader
    text = placeholder("text", np.uint8, 128)
    tokens = reader.read(own, text, 40)
    outputs = {
        "features": features.stacked(features.token_features(own, tokens)),
        "offsets": features.stacked([tokens.typed.starts, tokens.typed.ends]),
    }
    writer = import_module(f"bitlex_export.graphs.builder.{backend}_writer")
    run = TextGraph(backend, writer.serialise(Graph([text], outputs, {})))

    @given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
    def check(typed):
        expected, found = own.read(typed), run(typed.encode())
        offsets = [[len(typed[:at].encode()) for at in pair] for pair in expected.offsets]
        assert found["offsets"][: expected.count].tolist() == offsets
        columns = found["features"][: expected.count].view(np.uint32)
        assert columns.tolist() == token_features(expected, capitals=True).tolist()

    check()
