import pytest
from spacy.vocab import Vocab

from spacy_metaphor.corpora.gold import load_docs


def labelled(path):
    return [t for doc in load_docs(path, Vocab()) for t in doc if t._.is_metaphor is not None]


def test_cometa_for_training(cli, tmp_path):
    train, test, out = (tmp_path / name for name in ("train.tsv", "test.tsv", "out.spacy"))
    train.write_text("Huye\tB-METAPHOR\ndel\tO\nde\tO\nel\tO\nsol\tO\n\nHola\tO\n")
    test.write_text("hola\tO\n")
    result = cli("convert", "--format", "cometa", train, out, "--natural", "--exclude", test)
    assert "2 sentences, 4 tokens, 1 metaphors" in result.out
    assert [token.text for token in labelled(out)] == ["Huye", "del", "sol"]


def test_flavors_with_the_filter_and_the_lemma_split(cli, tmp_path):
    nouns = ["batallas", "caminos", "guerras", "puertas", "tormentas", "mesas"]
    lines = ["ID FORM AECC:ANNOTATOR AECC:METAPHOR AECC:TGT_DOMAIN AECC:MWE"]
    for noun in nouns:
        for tag in "BO":
            lines += ["1\tVeo\ta\tO\t_\tO", "2\tdos\ta\tO\t_\tO", f"3\t{noun}\ta\t{tag}\t_\tO", ""]
    (tmp_path / "post.conllup").write_text("\n".join(lines))
    rows = [f"{noun[:-1]}\tNOUN\tx-00000001-n" for noun in nouns[:5]]
    (tmp_path / "v.tsv").write_text("\n".join(["lemma\tpos\tBM", *rows, "mesa\tNOUN\t"]))
    train, dev, test = paths = [tmp_path / f"{name}.spacy" for name in ("train", "dev", "test")]
    command = ["convert", "--format", "flavors", tmp_path, train]

    assert "add --vocabulary" in cli(*command).out and len(labelled(train)) == 36
    options = ["--vocabulary", tmp_path / "v.tsv", "--pipeline", "es_core_news_md"]
    result = cli(*command, *options, "--split", "lemma", "--dev", dev, "--test", test)
    assert "10 instances, 50% metaphors" in result.out and "5,239 instances, 18%" in result.out
    lemmas = [{token.lemma_ for token in labelled(path)} for path in paths]
    assert list(map(len, lemmas)) == [3, 1, 1]
    assert set.union(*lemmas) == {noun[:-1] for noun in nouns[:5]}


@pytest.mark.parametrize(
    "options, message",
    [(["--split", "lemma"], "go together"), (["--natural"], "only for --format cometa")],
)
def test_options_that_do_not_fit(cli, tmp_path, options, message):
    result = cli("convert", "--format", "flavors", tmp_path, tmp_path / "a.spacy", *options)
    assert result.code == 1 and message in result.err
