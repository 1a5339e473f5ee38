"""Makes a copy of the project with invented assets and vectors: `tiny_project.py FOLDER`."""

import hashlib
import shutil
import sys
from itertools import product
from pathlib import Path

import numpy as np
import spacy
import srsly

ROOT = Path(__file__).parents[2]
#: Each subject's concreteness. The verb is a metaphor when its subject is abstract.
SUBJECTS = {"prices": 2.0, "hopes": 1.3, "birds": 4.9, "kites": 5.0}
VERBS, ENDS = ["soared", "fell"], ["again", "today", "there"]


def write_corpus(folder, name, suffix, fragments):
    corpus, all_pos, verbs = ["txt_id,sentence_id,sentence_txt"], [], []
    for fragment in fragments:
        for number, (subject, verb, end) in enumerate(product(SUBJECTS, VERBS, ENDS), 1):
            figurative = SUBJECTS[subject] < 3
            corpus.append(f"{fragment},{number},The {subject} {'M_' * figurative}{verb} {end} .")
            verbs.append(f"{fragment}_{number}_3,{figurative:d}")
            all_pos += [f"{fragment}_{number}_2,0", verbs[-1]]
    files = {f"vuamc_corpus_{name}": corpus, f"all_pos_tokens{suffix}": all_pos}
    for stem, lines in (files | {f"verb_tokens{suffix}": verbs}).items():
        (folder / f"{stem}.csv").write_text("\n".join(lines) + "\n")


def main(folder):
    shutil.copytree(ROOT / "configs", folder / "configs")
    (corpora := folder / "assets/vuamc").mkdir(parents=True)
    write_corpus(corpora, "train", "", [f"text{i}" for i in range(9)])
    write_corpus(corpora, "test", "_test", ["unseen"])
    (ratings := folder / "assets/concreteness/brysbaert.txt").parent.mkdir()
    ratings.write_text("Word\tConc.M\n" + "".join(f"{w}\t{r}\n" for w, r in SUBJECTS.items()))

    nlp, chance = spacy.blank("en"), np.random.default_rng(0)
    for word in ["the", *SUBJECTS, *VERBS, *ENDS]:
        nlp.vocab.set_vector(word, chance.normal(size=16).astype("f"))
    nlp.to_disk(folder / "vectors")

    project = srsly.read_yaml(ROOT / "project.yml")
    options = "--training.eval_frequency 30 --training.max_steps 60 --training.batcher.size 16"
    project["vars"].update(vectors="vectors", train_options=options)
    for asset in project["assets"]:
        asset.pop("url", None)  # Nothing may be downloaded.
        if (path := folder / asset["dest"]).exists():
            asset["checksum"] = hashlib.md5(path.read_bytes()).hexdigest()
    srsly.write_yaml(folder / "project.yml", project)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
