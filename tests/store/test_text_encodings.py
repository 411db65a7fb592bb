"""Short sheets, which are not prose, read as they were saved."""

import pytest

import balance
from balance.store.text import decoded

WESTERN = ["Name,Cost\nÀÖ,45,3\n", "Name|HP\nÉÉ|85\n“Big” gun|½\n…|8", "~^^T TT^^ ~ ^. T~Œil\n"]


@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_text_reads_as_it_was_saved_and_is_written_back_the_same(text, encoding):
    file = decoded(text.encode(encoding), "")
    assert (file.text, file.encode(text)) == (text, text.encode(encoding))


@pytest.mark.parametrize("data", [b"Name,Cost\nA\0,1\n\n", b"\x89PNG\r\n\x1a\n\0\0\0\r"])
def test_other_bytes_are_not_text(data):
    with pytest.raises(balance.BadInput, match="not a text file"):
        decoded(data, "")
