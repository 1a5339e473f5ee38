"""Linear heads on any encoder."""

from spacy.tokens import Doc
from thinc.api import Linear, Model, chain, with_array, zero_init
from thinc.types import Floats2d

from ..runtime.heads import Heads


def build_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]], layers: str = "words"
) -> Model[list[Doc], list[Floats2d]]:
    """`spacy_metaphor.Tagger.v1`: each token's logits, from a tok2vec or transformer layer.

    layers: "words", "expressions" or "both".
    """
    heads = Heads.for_layers(layers)
    head = Linear(nO=heads.width, init_W=zero_init)
    model: Model = chain(tok2vec, with_array(head))
    model.set_ref("tok2vec", tok2vec)
    model.set_ref("head", head)
    model.attrs["heads"] = heads.labels
    return model
