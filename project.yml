title: spacy-metaphor
description: Converts the corpora, trains the taggers, and builds the bundled model.
spacy_version: ">=3.8,<3.9"

vars:
  gpu: -1
  teacher: FacebookAI/roberta-base
  student: sentence-transformers/all-MiniLM-L6-v2
  distil_tokens: 1800000

directories: [assets, corpus, training, metrics]

workflows:
  bundled-en:
    - convert-vuamc
    - convert-mohx
    - train-teacher-en
    - export-teacher-en
    - gather-text-en
    - label-en
    - train-student-en
    - export-en
    - evaluate-en

commands:
  - name: convert-vuamc
    help: Convert the shared task's VUAMC, and hold out every ninth training fragment.
    script:
      - python -m spacy_metaphor convert --format vuamc assets/vuamc/vuamc_corpus_train.csv corpus/en/train.spacy --dev corpus/en/dev.spacy
      - python -m spacy_metaphor convert --format vuamc assets/vuamc/vuamc_corpus_test.csv corpus/en/test.spacy
    deps:
      - assets/vuamc/vuamc_corpus_train.csv
      - assets/vuamc/vuamc_corpus_test.csv
      - assets/vuamc/all_pos_tokens.csv
      - assets/vuamc/all_pos_tokens_test.csv
      - assets/vuamc/verb_tokens.csv
      - assets/vuamc/verb_tokens_test.csv
    outputs: [corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/test.spacy]

  - name: convert-tei
    help: Convert VUAMC.xml.
    script:
      - python -m spacy_metaphor convert --format tei assets/vuamc/VUAMC.xml corpus/en/tei.spacy
    deps: [assets/vuamc/VUAMC.xml]
    outputs: [corpus/en/tei.spacy]

  - name: convert-vua18
    help: Convert the VUA-18 split.
    script:
      - python -m spacy_metaphor convert --format vua18 assets/vua18/VUA_seq_formatted_train.csv corpus/vua18/train.spacy
      - python -m spacy_metaphor convert --format vua18 assets/vua18/VUA_seq_formatted_val.csv corpus/vua18/val.spacy
      - python -m spacy_metaphor convert --format vua18 assets/vua18/VUA_seq_formatted_test.csv corpus/vua18/test.spacy
    deps:
      - assets/vua18/VUA_seq_formatted_train.csv
      - assets/vua18/VUA_seq_formatted_val.csv
      - assets/vua18/VUA_seq_formatted_test.csv
    outputs: [corpus/vua18/train.spacy, corpus/vua18/val.spacy, corpus/vua18/test.spacy]

  - name: convert-vua20
    help: Convert the test set in MelBERT's TSV.
    script:
      - python -m spacy_metaphor convert --format melbert assets/vua20/test.tsv corpus/en/vua20.spacy
    deps: [assets/vua20/test.tsv]
    outputs: [corpus/en/vua20.spacy]

  - name: convert-mohx
    help: Convert MOH-X.
    script:
      - python -m spacy_metaphor convert --format mohx assets/mohx/MOH-X_formatted_svo_cleaned.csv corpus/en/mohx.spacy
    deps: [assets/mohx/MOH-X_formatted_svo_cleaned.csv]
    outputs: [corpus/en/mohx.spacy]

  - name: train-teacher-en
    help: Train the English teacher.
    script:
      - python -m spacy_metaphor train configs/transformer.cfg -o training/en/teacher --gpu-id ${vars.gpu} --vars.encoder ${vars.teacher} --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy
    deps: [configs/transformer.cfg, corpus/en/train.spacy, corpus/en/dev.spacy]
    outputs: [training/en/teacher]

  - name: export-teacher-en
    help: Export the teacher to int8, which labels text twice as fast.
    script:
      - python -m spacy_metaphor export training/en/teacher training/en/teacher-int8 --dev corpus/en/dev.spacy --overwrite
    deps: [training/en/teacher, corpus/en/dev.spacy]
    outputs: [training/en/teacher-int8]

  - name: gather-text-en
    help: Gather plain text from NLTK's corpora.
    script:
      - python -m spacy_metaphor.training.texts corpus/en/texts.txt ${vars.distil_tokens}
    outputs: [corpus/en/texts.txt]

  - name: label-en
    help: Have the teacher label the text, less anything that a development or test set holds.
    script:
      - >-
        python -m spacy_metaphor label corpus/en/texts.txt corpus/en/silver --model training/en/teacher-int8
        --exclude corpus/en/dev.spacy --exclude corpus/en/test.spacy --exclude corpus/en/mohx.spacy
        --exclude assets/senses/ALL.data.xml
    deps:
      - corpus/en/texts.txt
      - training/en/teacher-int8
      - corpus/en/dev.spacy
      - corpus/en/test.spacy
      - corpus/en/mohx.spacy
      - assets/senses/ALL.data.xml
    outputs: [corpus/en/silver]

  - name: train-student-en
    help: Distil the teacher into a small encoder, pruning it on the way.
    script:
      - python -m spacy_metaphor train configs/transformer.cfg -o training/en/student --gpu-id ${vars.gpu} --vars.encoder ${vars.student} --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy --paths.silver corpus/en/silver
    deps: [configs/transformer.cfg, corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/silver]
    outputs: [training/en/student]

  - name: export-en
    help: Export the student as the bundled English model.
    script:
      - python -m spacy_metaphor export training/en/student spacy_metaphor/weights/en --dev corpus/en/dev.spacy --card spacy_metaphor/weights/en/MODEL_CARD.md --overwrite
    deps: [training/en/student, corpus/en/dev.spacy]
    outputs: [spacy_metaphor/weights/en/encoder.onnx]

  - name: evaluate-en
    help: Score the bundled English model on the test sets. Needs en_core_web_sm.
    script:
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --train corpus/en/train.spacy --pipeline en_core_web_sm -o metrics/en.json
      - python -m spacy_metaphor evaluate corpus/en/mohx.spacy -o metrics/en-mohx.json
    deps: [spacy_metaphor/weights/en/encoder.onnx, corpus/en/test.spacy, corpus/en/mohx.spacy]
    outputs: [metrics/en.json, metrics/en-mohx.json]
