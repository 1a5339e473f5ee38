"""A linear head on any encoder."""

from spacy.tokens import Doc
from thinc.api import Linear, Model, chain, with_array, zero_init
from thinc.types import Floats2d


def build_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]],
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy_metaphor.Tagger.v1`: one logit per token, from a tok2vec or transformer layer."""
    head = Linear(nO=1, init_W=zero_init)
    model: Model = chain(tok2vec, with_array(head))
    model.set_ref("tok2vec", tok2vec)
    model.set_ref("head", head)
    return model
