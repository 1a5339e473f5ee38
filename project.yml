title: spacy-metaphor
description: Converts the corpora, trains and packages the taggers, and runs the experiments.

vars:
  gpu: -1
  teacher: FacebookAI/roberta-large
  multilingual_teacher: FacebookAI/xlm-roberta-large
  student: sentence-transformers/all-MiniLM-L6-v2
  multilingual_student: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  # The most paragraphs to gather for distillation. NLTK's corpora hold fewer.
  paragraphs: 1000000
  # For labelling. Several keep a GPU busy.
  processes: 1
  train: python -m spacy_metaphor train configs/transformer.cfg
  teacher_options: --fast_training.learn_rate 0.00003 --fast_training.batch_pieces 1024 --fast_training.first_trained 1 --corpora.train.passes 4
  student_options: --fast_training.first_trained 0 --fast_training.layer_decay 1.0 --fast_training.vector_loss 1.0
  convert: python -m spacy_metaphor convert
  both_layers: >-
    --vars.layers both --components.metaphor_tagger.positive_weight 1.0 --corpora.train.passes 1
    --fast_training.first_trained 0 --fast_training.layer_decay 1.0 --fast_training.batch_pieces 3072 --fast_training.word_loss 4.0
  expression_teacher: FacebookAI/xlm-roberta-base
  en:
    gold: --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy
    held_out: --exclude corpus/en/dev.spacy --exclude corpus/en/test.spacy --exclude corpus/en/mohx.spacy --exclude assets/senses/ALL.data.xml
  es:
    gold: --paths.train corpus/es/train --paths.dev corpus/es/dev.spacy --nlp.lang es
    teacher_options: --vars.encoder training/xlmr --components.metaphor_tagger.positive_weight 3.0 --corpora.train.informal 0.1
    held_out: >-
      --exclude corpus/es/dev.spacy --exclude corpus/es/forum_dev.spacy --exclude corpus/es/test.spacy
      --exclude corpus/es/test_natural.spacy --exclude corpus/es/meta4xnli_dev.spacy --exclude corpus/es/flavors_sample.spacy
  # For time-interfaces. Name a base install's Python, because torch adds seconds to each start.
  lang: en
  python: python
  version: 0.1.0
  vectors: en_core_web_lg
  ratings: assets/concreteness/brysbaert.txt
  # More options for `spacy train`, for the BiLSTM and bigram taggers.
  train_options: ""
  seeds: 3
  # Such as "--epochs 4" or "--table 8".
  table_options: ""
  flavors:
    config: configs/contrast_paper.cfg
    encoder: FacebookAI/xlm-roberta-base
    contextual: lesk
    # Such as --best-only or --estimate.
    options: ""
    vocabulary: assets/flavors/uniwords_FLAVORS_AECC_v3.tsv
    small: --config configs/contrast_shared.cfg --encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --layers 2 --learn-rate 3e-4 --learn-rate 6e-4
    split: training/flavors-stand-in-small/splits/random/first

directories: [assets, corpus, training, metrics, packages]

# An extra asset is fetched only by name, or by `spacy project assets --extra`.
assets:
  - dest: assets/vuamc/vuamc_corpus_train.csv
    checksum: a61ff06870bbfb687fc424446e6ce7e3
    url: https://raw.githubusercontent.com/BCAsker/part-ii-metaphor-detector/2e732697e4c68f90cd2489abcfc32f21efa08297/data/VUA/vuamc_corpus_train.csv
  - dest: assets/vuamc/vuamc_corpus_test.csv
    checksum: 5adac48433d017327ea5eec970d40f53
    url: https://raw.githubusercontent.com/gao-g/metaphor-in-context/590e1a75b8d8c90b5c95edcad101c1d775ef9ed1/corpora/VUA/vuamc_corpus_test.csv
  - dest: assets/vuamc/all_pos_tokens.csv
    checksum: aa4418e45a6e01f3b3a668eeeb0f229c
    url: https://raw.githubusercontent.com/BCAsker/part-ii-metaphor-detector/2e732697e4c68f90cd2489abcfc32f21efa08297/data/VUA/naacl_flp_train_gold_labels/all_pos_tokens.csv
  - dest: assets/vuamc/all_pos_tokens_test.csv
    checksum: 4fa1a6d6df81ee6d04834b61714bfc8d
    url: https://raw.githubusercontent.com/BCAsker/part-ii-metaphor-detector/2e732697e4c68f90cd2489abcfc32f21efa08297/data/VUA/naacl_flp_test_gold_labels/all_pos_tokens.csv
  - dest: assets/vuamc/verb_tokens.csv
    checksum: 50b997508f45620dd49dc2735bd600ff
    url: https://raw.githubusercontent.com/BCAsker/part-ii-metaphor-detector/2e732697e4c68f90cd2489abcfc32f21efa08297/data/VUA/naacl_flp_train_gold_labels/verb_tokens.csv
  - dest: assets/vuamc/verb_tokens_test.csv
    checksum: 0ac8fbcad94910edc2c7c0a8a5ab3fc6
    url: https://raw.githubusercontent.com/BCAsker/part-ii-metaphor-detector/2e732697e4c68f90cd2489abcfc32f21efa08297/data/VUA/naacl_flp_test_gold_labels/verb_tokens.csv
  - dest: assets/vuamc/2541.zip
    checksum: a5362794aea1e5b128c58008fc377612
    extra: true
    url: https://raw.githubusercontent.com/Pruthvik-Reddy/weeding_out_conventional_metaphors/d2add9a496dd3bb94c92c955ba262784ff3a9b97/2541.zip
  - dest: assets/vua18/VUA_seq_formatted_train.csv
    checksum: cb761e38325b3cba56f3245c26da1740
    url: https://raw.githubusercontent.com/gao-g/metaphor-in-context/8c152fd6188d9868726ecb857959fd62b6dbe67d/data/VUAsequence/VUA_seq_formatted_train.csv
  - dest: assets/vua18/VUA_seq_formatted_val.csv
    checksum: 93e7a0e19c4a7ea4f814299fd67e3d96
    url: https://raw.githubusercontent.com/gao-g/metaphor-in-context/8c152fd6188d9868726ecb857959fd62b6dbe67d/data/VUAsequence/VUA_seq_formatted_val.csv
  - dest: assets/vua18/VUA_seq_formatted_test.csv
    checksum: 627c5c29b8025ce00ed706157b5755ec
    url: https://raw.githubusercontent.com/gao-g/metaphor-in-context/8c152fd6188d9868726ecb857959fd62b6dbe67d/data/VUAsequence/VUA_seq_formatted_test.csv
  - dest: assets/mohx/MOH-X_formatted_svo_cleaned.csv
    checksum: 04c0307e689680f38dfd159fba294b7d
    url: https://raw.githubusercontent.com/gao-g/metaphor-in-context/8c152fd6188d9868726ecb857959fd62b6dbe67d/data/MOH-X/MOH-X_formatted_svo_cleaned.csv
  - dest: assets/concreteness/brysbaert.txt
    checksum: 6f8c80d298988f8bcb1b754dbc0a1d39
    url: https://raw.githubusercontent.com/ArtsEngine/concreteness/0e52728a0c419c7755924b6c8b9d467b3c01720b/Concreteness_ratings_Brysbaert_et_al_BRM.txt
  - dest: assets/flavors/sample/post_0006_anon_annot1.conllup
    checksum: 4d9db4e6c4ac3a1e27ed4d7071d41617
    url: https://raw.githubusercontent.com/LuciaPitarch/MedicalFLAVORS-AECC/c5823ed0d032d3a8e4f801ed9901698fb5701401/sample-annotations/post_0006_anon_annot1.conllup
  - dest: assets/flavors/sample/post_0006_anon_annot2.conllup
    checksum: 62c39936f83f21bbab6cfac1350c1c6c
    url: https://raw.githubusercontent.com/LuciaPitarch/MedicalFLAVORS-AECC/c5823ed0d032d3a8e4f801ed9901698fb5701401/sample-annotations/post_0006_anon_annot2.conllup
  - dest: assets/flavors/sample/post_0010_anon_annot2.conllup
    checksum: 6d6cd3257e91f369189e6ce16d2ebba2
    url: https://raw.githubusercontent.com/LuciaPitarch/MedicalFLAVORS-AECC/c5823ed0d032d3a8e4f801ed9901698fb5701401/sample-annotations/post_0010_anon_annot2.conllup
  - dest: assets/flavors/sample/post_0010_anon_annot3.conllup
    checksum: e35c3749fbfd117e42519c98266213f6
    url: https://raw.githubusercontent.com/LuciaPitarch/MedicalFLAVORS-AECC/c5823ed0d032d3a8e4f801ed9901698fb5701401/sample-annotations/post_0010_anon_annot3.conllup
  - dest: assets/flavors/uniwords_FLAVORS_AECC_v3.tsv
    checksum: dc4428d06262cc93c07a8fc2ade4bb59
    url: https://raw.githubusercontent.com/LuciaPitarch/MedicalFLAVORS-AECC/c5823ed0d032d3a8e4f801ed9901698fb5701401/uniwords_FLAVORS_AECC_v3.tsv
  - dest: assets/cometa/cometa_train.tsv
    checksum: d1b9d841559034dbd290c3d2fe477778
    url: https://raw.githubusercontent.com/ixa-ehu/cometa/d9b9a8c0d641ba5c18fd1138f81294e044557b12/cometa_dataset_v1/cometa_train.tsv
  - dest: assets/cometa/cometa_test.tsv
    checksum: d195a34441b3a10a1a16bf8139f130a3
    url: https://raw.githubusercontent.com/ixa-ehu/cometa/d9b9a8c0d641ba5c18fd1138f81294e044557b12/cometa_dataset_v1/cometa_test.tsv
  - dest: assets/meta4xnli/es/meta4xnli_train.tsv
    checksum: aada6d17833d09a72021046ef6599c7d
    url: https://raw.githubusercontent.com/elisanchez-beep/meta4xnli/d83d923d6ccb99362a94fed1495ee9dd2b8b4c2b/data/meta4xnli/detection/splits/es/meta4xnli_train.tsv
  - dest: assets/meta4xnli/es/meta4xnli_dev.tsv
    checksum: 3ee128e5b4fad6a093a8f2818908cd7a
    url: https://raw.githubusercontent.com/elisanchez-beep/meta4xnli/d83d923d6ccb99362a94fed1495ee9dd2b8b4c2b/data/meta4xnli/detection/splits/es/meta4xnli_dev.tsv
  - dest: assets/meta4xnli/en/meta4xnli_train.tsv
    checksum: 879e1556618ac5178e2ee1ae200145b4
    url: https://raw.githubusercontent.com/elisanchez-beep/meta4xnli/d83d923d6ccb99362a94fed1495ee9dd2b8b4c2b/data/meta4xnli/detection/splits/en/meta4xnli_train.tsv
  - dest: assets/meta4xnli/en/meta4xnli_dev.tsv
    checksum: 7d77bd062341b3b085a21d4a99a64d07
    url: https://raw.githubusercontent.com/elisanchez-beep/meta4xnli/d83d923d6ccb99362a94fed1495ee9dd2b8b4c2b/data/meta4xnli/detection/splits/en/meta4xnli_dev.tsv
  - dest: assets/wordnet/Tag_Count_AnCora30.csv
    checksum: c21edc7688d1f57675982e3c71fc2736
    url: https://raw.githubusercontent.com/PabloVelascoCrespo/MCR_to_Prolog/1addb59e3d9f18c794555d22a2efba263e6588a3/spa/PrologCSV/Tag_Count_AnCora30.csv
  - dest: assets/senses/mml.tsv
    checksum: 11c3c7586277a85f9322c64a88d28242
    url: https://raw.githubusercontent.com/rowanhm/metaphorical-polysemy-detection/9873806fc7905a8a99101c693b15bb3e2a284da1/data/raw/mpd_labelled/mml.tsv
  - dest: assets/senses/ALL.data.xml
    checksum: 24d096af2ec39e1b72d51dccb03c4b05
    url: https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL/ALL.data.xml
  - dest: assets/senses/ALL.gold.key.txt
    checksum: 4d68d8d12b44ab197acb6f30256d421f
    url: https://raw.githubusercontent.com/HSLCY/GlossBERT/64d282d5bae75064fc1a0b35fae8b250538411ec/Evaluation_Datasets/ALL/ALL.gold.key.txt
  - dest: assets/senses/chainnet_metaphor.json
    checksum: 998283a630936548887039bbfec76772
    url: https://raw.githubusercontent.com/rowanhm/ChainNet/adc7ba259c081b4bff9fdfba8f9ab715ce0d8012/data/chainnet_simple/chainnet_metaphor.json
  - dest: assets/munch/for_generation.csv
    checksum: 63b94b6f05007a5b69619b9897cfc9cf
    url: https://raw.githubusercontent.com/xiaoyuisrain/metaphor-understanding-challenge/5b78a540705661f49fda693e504250d4a1fc4516/correct_answers/for_generation.csv
  - dest: assets/lcc/en-train.csv
    checksum: c2c778999105e4eaa3acd6afaf38411b
    url: https://raw.githubusercontent.com/EhsanAghazadeh/Metaphors_in_PLMs/48b0f7adb97dc6c9e4e8bcc02bd4b83d4b6b2219/data/multi_ling/lcc_en/train.csv
  - dest: assets/lcc/en-dev.csv
    checksum: 4ecb317a176de7ead994d176914ff7cd
    url: https://raw.githubusercontent.com/EhsanAghazadeh/Metaphors_in_PLMs/48b0f7adb97dc6c9e4e8bcc02bd4b83d4b6b2219/data/lcc/en/dev.csv
  - dest: assets/lcc/es-train.csv
    checksum: 566734c8cabd023cb3d26a7603245beb
    url: https://raw.githubusercontent.com/EhsanAghazadeh/Metaphors_in_PLMs/48b0f7adb97dc6c9e4e8bcc02bd4b83d4b6b2219/data/lcc/es/train.csv
  - dest: assets/lcc/es-dev.csv
    checksum: cb6e35d4d08ab0d76c2f28a8ed7c49af
    url: https://raw.githubusercontent.com/EhsanAghazadeh/Metaphors_in_PLMs/48b0f7adb97dc6c9e4e8bcc02bd4b83d4b6b2219/data/lcc/es/dev.csv
  - dest: assets/novelty/VUA_novelty_scores.csv
    checksum: 4ea64bdb61abf16b31334e6c45d00216
    url: https://raw.githubusercontent.com/vernadankers/metaphor_novelty/2797dca3032f2f2d628297230b39b269f944edf2/data/VUA_novelty_scores.csv
  - dest: assets/lcc/en-families-train.jsonl
    checksum: 7b2dc2a1c43578c1fba6e6e455e00506
    description: LCC's source domains as our families. See data/README.md.
    extra: true
  - dest: assets/lcc/en-families-dev.jsonl
    checksum: 942bd5a2b48743cc26defa95ad128ae9
    description: LCC's source domains as our families. See data/README.md.
    extra: true
  - dest: assets/reviews
    description: The film reviews of Fuoli et al., as train.jsonl and dev.jsonl. See data/README.md.
    extra: true
  - dest: assets/expressions
    description: The passages that data/expressions labels, and unlabelled ones. See data/README.md.
    extra: true
  - dest: assets/flavors/full
    description: >-
      The full FLAVORS-AECC corpus, as a folder of .conllup files. Its authors give it out on
      request; see https://github.com/LuciaPitarch/MedicalFLAVORS-AECC
    extra: true

workflows:
  # These three begin with the same steps, which run only once.
  bundled-en:
    [convert-vuamc, convert-tei, convert-mohx, convert-spanish, gather-text-en, gather-text-es, train-multilingual-teacher,
     train-teachers-en, label-en, train-student-en,
     convert-expressions-en, train-expressions-en, export-en, evaluate-en, package-en]
  best-en:
    [convert-vuamc, convert-mohx, convert-spanish, gather-text-en, gather-text-es, train-multilingual-teacher,
     train-teachers-en, label-en, train-best-en, package-best-en]
  bundled-es:
    [convert-vuamc, convert-mohx, convert-spanish, gather-text-en, gather-text-es, train-multilingual-teacher,
     train-teachers-es, label-es, train-student-es, finish-student-es,
     convert-expressions-es, teach-expressions-es, train-expressions-es, shrink-es, export-es, evaluate-es, package-es]
  expressions: [convert-expressions-en, convert-expressions-es, evaluate-expressions]
  wheel-en: [convert-vuamc, convert-mohx, evaluate-en, package-en]
  wheel-es: [convert-spanish, evaluate-es, package-es]
  spanish-corpora: [convert-spanish]
  vua18: [train-vua18]
  senses: [convert-vuamc, evaluate-senses]
  explanations: [convert-expressions-en, convert-expressions-es, evaluate-explanations]
  vector-taggers: [convert-vuamc, train-vector-taggers, package-vector-taggers]
  tables: [convert-vuamc, reproduce-tables]
  contrast-vuamc: [convert-vuamc, compare-contrast, time-contrast, package-contrast]
  flavors: [flavors-full]
  flavors-public: [flavors-sample, flavors-stand-in]

commands:
  # The corpora. Each step first fetches and checks its assets.

  - name: check-assets
    help: Fetch and check every asset but the extras.
    script:
      - python -m spacy_metaphor assets

  - name: convert-vuamc
    help: Convert the shared task's VUAMC, and hold out every ninth training fragment.
    script:
      - python -m spacy_metaphor assets assets/vuamc assets/concreteness
      - python -m spacy_metaphor convert --format vuamc assets/vuamc/vuamc_corpus_train.csv corpus/en/train.spacy --dev corpus/en/dev.spacy
      - python -m spacy_metaphor convert --format vuamc assets/vuamc/vuamc_corpus_test.csv corpus/en/test.spacy
    outputs: [corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/test.spacy]

  - name: convert-tei
    help: Convert the whole of VUAMC, with its direct metaphors, in the parts of convert-vuamc.
    script:
      - python -m spacy_metaphor assets assets/vuamc/2541.zip
      - python -m spacy_metaphor convert --format tei assets/vuamc/2541.zip corpus/en/tei/train.spacy --dev corpus/en/tei/dev.spacy --test corpus/en/tei/test.spacy
    outputs: [corpus/en/tei]

  - name: convert-mohx
    help: Convert MOH-X, and fetch the other test set that distillation must avoid.
    script:
      - python -m spacy_metaphor assets assets/mohx assets/senses/ALL.data.xml
      - python -m spacy_metaphor convert --format mohx assets/mohx/MOH-X_formatted_svo_cleaned.csv corpus/en/mohx.spacy
    outputs: [corpus/en/mohx.spacy]

  - name: convert-spanish
    help: Convert the Spanish corpora, as natural text for training and as published for scoring.
    script:
      - python -m spacy_metaphor assets assets/cometa assets/meta4xnli/es assets/flavors
      - python -m spacy_metaphor convert --format cometa assets/cometa/cometa_train.tsv corpus/es/train/cometa.spacy --natural --exclude assets/cometa/cometa_test.tsv --dev corpus/es/dev.spacy --dev-every 8
      - python -m spacy_metaphor convert --format cometa assets/cometa/cometa_test.tsv corpus/es/test.spacy
      - python -m spacy_metaphor convert --format meta4xnli assets/meta4xnli/es/meta4xnli_train.tsv corpus/es/train/meta4xnli.spacy --natural
      - python -m spacy_metaphor convert --format meta4xnli assets/meta4xnli/es/meta4xnli_dev.tsv corpus/es/meta4xnli_dev.spacy
      - python -m spacy_metaphor convert --format cometa assets/cometa/cometa_test.tsv corpus/es/test_natural.spacy --natural
      - python -m spacy_metaphor convert --format flavors assets/flavors/sample corpus/es/flavors_sample.spacy
      - python -m spacy_metaphor convert --format brackets --lang es data/es-forum corpus/es/train/forum.spacy --dev corpus/es/forum_dev.spacy --dev-every 12
    deps: [data/es-forum]
    outputs:
      - corpus/es/train
      - corpus/es/dev.spacy
      - corpus/es/forum_dev.spacy
      - corpus/es/test.spacy
      - corpus/es/test_natural.spacy
      - corpus/es/meta4xnli_dev.spacy
      - corpus/es/flavors_sample.spacy

  - name: convert-expressions-en
    help: Convert the English corpora of expressions. Half of the development documents are for choosing.
    script:
      - python -m spacy_metaphor assets assets/expressions assets/reviews assets/lcc assets/lcc/en-families-train.jsonl assets/lcc/en-families-dev.jsonl
      - python -m scripts passages restore data/expressions/en-dev.tsv -o corpus/en/passages-dev.jsonl
      - python -m scripts passages restore data/expressions/en-train -o corpus/en/passages.jsonl
      - ${vars.convert} --format expressions --lang en corpus/en/passages-dev.jsonl corpus/en/held/choose.spacy --dev corpus/en/held/report.spacy --dev-every 2
      - ${vars.convert} --format reviews assets/reviews/dev.jsonl corpus/en/held/reviews.spacy
      - ${vars.convert} --format lcc --lang en assets/lcc/en-dev.csv corpus/en/held/lcc.spacy
      - ${vars.convert} --format lcc --lang en assets/lcc/en-families-dev.jsonl corpus/en/held/lcc-families.spacy
      - ${vars.convert} --format expressions --lang en --mark-heads corpus/en/passages.jsonl corpus/en/expressions/passages.spacy
      - ${vars.convert} --format reviews assets/reviews/train.jsonl corpus/en/expressions/reviews.spacy
      - ${vars.convert} --format lcc --lang en --context 10 assets/lcc/en-train.csv corpus/en/expressions/lcc.spacy
      - ${vars.convert} --format lcc --lang en --context 6 assets/lcc/en-families-train.jsonl corpus/en/expressions/lcc-families.spacy
    deps: [data/expressions]
    outputs: [corpus/en/held, corpus/en/expressions]

  - name: convert-expressions-es
    help: The same for Spanish.
    script:
      - python -m spacy_metaphor assets assets/expressions assets/lcc
      - python -m scripts passages restore data/expressions/es-dev.tsv -o corpus/es/passages-dev.jsonl
      - python -m scripts passages restore data/expressions/es-patients-dev.tsv -o corpus/es/patients.jsonl
      - python -m scripts passages restore data/expressions/es-train -o corpus/es/passages.jsonl
      - ${vars.convert} --format expressions --lang es corpus/es/passages-dev.jsonl corpus/es/held/choose.spacy --dev corpus/es/held/report.spacy --dev-every 2
      - ${vars.convert} --format expressions --lang es corpus/es/patients.jsonl corpus/es/held/patients.spacy
      - ${vars.convert} --format lcc --lang es assets/lcc/es-dev.csv corpus/es/held/lcc.spacy
      - ${vars.convert} --format expressions --lang es corpus/es/passages.jsonl corpus/es/expressions/passages.spacy
      - ${vars.convert} --format lcc --lang es --context 8 assets/lcc/es-train.csv corpus/es/expressions/lcc.spacy
    deps: [data/expressions]
    outputs: [corpus/es/held, corpus/es/expressions]

  # The bundled models.

  - name: gather-text-en
    help: Gather plain English from NLTK's corpora, less anything that a development or test set holds.
    script:
      - python -m scripts texts en corpus/en/texts.txt --most ${vars.paragraphs} ${vars.en.held_out}
    deps: [corpus/en/dev.spacy, corpus/en/test.spacy, corpus/en/mohx.spacy, assets/senses/ALL.data.xml]
    outputs: [corpus/en/texts.txt]

  - name: gather-text-es
    help: The same for Spanish, with the training sentences and the model-written prose.
    script:
      - python -m scripts texts es corpus/es/texts.txt --most ${vars.paragraphs} --also corpus/es/train --also data/es-prose ${vars.es.held_out}
    deps: [corpus/es/train, corpus/es/test.spacy, data/es-prose]
    outputs: [corpus/es/texts.txt]

  - name: train-multilingual-teacher
    help: Trim XLM-R to English and Spanish, and train it on VUAMC.
    script:
      - python -m scripts trim ${vars.multilingual_teacher} training/xlmr corpus/es/texts.txt corpus/en/texts.txt
      - ${vars.train} -o training/en/teacher-xlmr --gpu-id ${vars.gpu} ${vars.en.gold} ${vars.teacher_options} --vars.encoder training/xlmr
    deps: [configs/transformer.cfg, corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/texts.txt, corpus/es/texts.txt]
    outputs: [training/xlmr, training/en/teacher-xlmr]

  - name: train-teachers-en
    help: Train three more English teachers.
    script:
      - ${vars.train} -o training/en/teacher-0 --gpu-id ${vars.gpu} ${vars.en.gold} ${vars.teacher_options} --vars.encoder ${vars.teacher} --system.seed 0
      - ${vars.train} -o training/en/teacher-1 --gpu-id ${vars.gpu} ${vars.en.gold} ${vars.teacher_options} --vars.encoder ${vars.teacher} --system.seed 1
      - ${vars.train} -o training/en/teacher-2 --gpu-id ${vars.gpu} ${vars.en.gold} ${vars.teacher_options} --vars.encoder ${vars.teacher} --system.seed 2
    deps: [configs/transformer.cfg, corpus/en/train.spacy, corpus/en/dev.spacy]
    outputs: [training/en/teacher-0, training/en/teacher-1, training/en/teacher-2]

  - name: label-en
    help: Have the four teachers label the English text.
    script:
      - >-
        python -m spacy_metaphor label corpus/en/texts.txt corpus/en/silver --gpu-id ${vars.gpu} --processes ${vars.processes}
        --model training/en/teacher-0 --model training/en/teacher-1 --model training/en/teacher-2 --model training/en/teacher-xlmr
    deps: [corpus/en/texts.txt, training/en/teacher-0, training/en/teacher-1, training/en/teacher-2, training/en/teacher-xlmr]
    outputs: [corpus/en/silver]

  - name: train-student-en
    help: Distil the teachers into four small layers, pruning them on the way.
    script:
      - >-
        ${vars.train} -o training/en/student --gpu-id ${vars.gpu} ${vars.en.gold} --paths.silver corpus/en/silver ${vars.student_options}
        --vars.encoder ${vars.student} --components.metaphor_tagger.model.tok2vec.transformer_config.num_hidden_layers 4
        --components.metaphor_tagger.positive_weight 1.0 --corpora.train.passes 3
        --fast_training.epochs 12 --fast_training.batch_pieces 20480 --fast_training.learn_rate 0.001 --fast_training.keep 0.39
    deps: [configs/transformer.cfg, corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/silver]
    outputs: [training/en/student]

  - name: train-expressions-en
    help: Teach the student expressions. It keeps its word layer by learning its own earlier scores.
    script:
      - python -m spacy_metaphor export training/en/student training/en/words --dev corpus/en/dev.spacy --overwrite
      - python -m spacy_metaphor label corpus/en/expressions corpus/en/taught --model training/en/words ${vars.en.held_out} --exclude corpus/en/held
      - python -m spacy_metaphor assets assets/novelty assets/vuamc/2541.zip
      - ${vars.convert} --format tei assets/vuamc/2541.zip corpus/en/vuamc/tei.spacy --only corpus/en/train.spacy
      - ${vars.convert} --format novelty assets/novelty/VUA_novelty_scores.csv corpus/en/vuamc/novelty.spacy --only corpus/en/train.spacy
      - >-
        ${vars.train} -o training/en/both --gpu-id ${vars.gpu} --encoder-from training/en/words ${vars.both_layers}
        --paths.train corpus/en/vuamc --paths.dev corpus/en/dev.spacy --paths.silver corpus/en/taught
        --corpora.train.misspelt 0.05 --fast_training.epochs 5 --fast_training.learn_rate 0.0005
      - python -m scripts average training/en/both training/en/words 0.25
    deps: [training/en/student, corpus/en/expressions, corpus/en/held, corpus/en/train.spacy]
    outputs: [training/en/both]

  - name: export-en
    help: Export the student as the bundled English model.
    script:
      - python -m spacy_metaphor export training/en/both spacy_metaphor/lang/en/model --dev corpus/en/dev.spacy --dev corpus/en/held/choose.spacy --card spacy_metaphor/lang/en/model/MODEL_CARD.md --overwrite
    deps: [training/en/both, corpus/en/dev.spacy]
    outputs: [spacy_metaphor/lang/en/model/encoder.onnx]

  - name: evaluate-en
    help: Score the bundled English model on the test sets. Needs en_core_web_sm.
    script:
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --train corpus/en/train.spacy --pipeline en_core_web_sm -o metrics/en.json
      - python -m spacy_metaphor evaluate corpus/en/mohx.spacy -o metrics/en-mohx.json
    deps: [spacy_metaphor/lang/en/model/encoder.onnx, corpus/en/test.spacy, corpus/en/mohx.spacy]
    outputs: [metrics/en.json, metrics/en-mohx.json]

  - name: package-en
    help: Build a wheel of a blank English pipeline with the bundled model.
    script:
      - python -m spacy_metaphor package metaphor --lang en --scores metrics/en.json --terms LICENSE-WEIGHTS.md --version ${vars.version} --overwrite
    deps: [spacy_metaphor/lang/en/model, metrics/en.json, LICENSE-WEIGHTS.md]
    outputs: ["packages/en_metaphor-${vars.version}-py3-none-any.whl"]

  - name: train-teachers-es
    help: Train three Spanish teachers, two of them from the encoder that learnt VUAMC.
    script:
      - ${vars.train} -o training/es/teacher-0 --gpu-id ${vars.gpu} ${vars.es.gold} ${vars.teacher_options} ${vars.es.teacher_options} --system.seed 0 --encoder-from training/en/teacher-xlmr
      - ${vars.train} -o training/es/teacher-1 --gpu-id ${vars.gpu} ${vars.es.gold} ${vars.teacher_options} ${vars.es.teacher_options} --system.seed 1 --encoder-from training/en/teacher-xlmr
      - ${vars.train} -o training/es/teacher-2 --gpu-id ${vars.gpu} ${vars.es.gold} ${vars.teacher_options} ${vars.es.teacher_options} --system.seed 2
    deps: [configs/transformer.cfg, corpus/es/train, corpus/es/dev.spacy, training/xlmr, training/en/teacher-xlmr]
    outputs: [training/es/teacher-0, training/es/teacher-1, training/es/teacher-2]

  - name: label-es
    help: Add four variations of each Spanish paragraph, and have the teachers label them all.
    script:
      - python -m scripts variations corpus/es/texts.txt corpus/es/varied.txt training/xlmr --gpu-id ${vars.gpu} ${vars.es.held_out}
      - >-
        python -m spacy_metaphor label corpus/es/varied.txt corpus/es/silver --gpu-id ${vars.gpu} --processes ${vars.processes}
        --model training/es/teacher-0 --model training/es/teacher-1 --model training/es/teacher-2
    deps: [corpus/es/texts.txt, training/es/teacher-0, training/es/teacher-1, training/es/teacher-2]
    outputs: [corpus/es/silver]

  - name: train-student-es
    help: Trim a small encoder to Spanish, and distil the teachers into it.
    script:
      - python -m scripts trim ${vars.multilingual_student} training/es/small corpus/es/texts.txt --layers 6
      - >-
        ${vars.train} -o training/es/pruned --gpu-id ${vars.gpu} ${vars.es.gold} --paths.silver corpus/es/silver ${vars.student_options}
        --vars.encoder training/es/small --vars.dropout 0.0 --corpora.train.passes 1 --corpora.train.informal 0.15
        --fast_training.epochs 9 --fast_training.batch_pieces 16384 --fast_training.learn_rate 0.0006 --fast_training.keep 0.6
    deps: [configs/transformer.cfg, corpus/es/train, corpus/es/dev.spacy, corpus/es/silver]
    outputs: [training/es/pruned]

  - name: finish-student-es
    help: Train the student briefly on the labels and the short sentences, and average its weights.
    script:
      - python -m spacy_metaphor convert --format brackets --lang es data/es-sentences corpus/es/sentences.spacy --dev corpus/es/sentences_dev.spacy --dev-every 12
      - >-
        ${vars.train} -o training/es/student --gpu-id ${vars.gpu} ${vars.es.gold} --paths.silver corpus/es/sentences.spacy ${vars.student_options}
        --vars.encoder training/es/small --start training/es/pruned --corpora.train.passes 1 --corpora.train.informal 0.15
        --fast_training.epochs 2 --fast_training.batch_pieces 1536 --fast_training.learn_rate 0.0002
    deps: [training/es/pruned, corpus/es/train, corpus/es/dev.spacy, data/es-sentences]
    outputs: [training/es/student]

  - name: teach-expressions-es
    help: Train a teacher of Spanish expressions, and have it label the unlabelled passages.
    script:
      - python -m scripts trim ${vars.expression_teacher} training/es/trimmed corpus/es/texts.txt
      - python -m scripts fold training/es/trimmed training/es/folded corpus/es/texts.txt
      - python -m spacy_metaphor export training/es/student training/es/words --dev corpus/es/dev.spacy --overwrite
      - python -m spacy_metaphor label corpus/es/expressions corpus/es/taught/labelled --model training/es/words ${vars.es.held_out} --exclude corpus/es/held
      - >-
        ${vars.train} -o training/es/expression-teacher --gpu-id ${vars.gpu} --nlp.lang es --vars.encoder training/es/folded --vars.layers expressions
        --paths.train corpus/es/taught/labelled --paths.dev corpus/es/held/choose.spacy --corpora.train.passes 1
        --fast_training.first_trained 4 --fast_training.batch_pieces 1024 --fast_training.learn_rate 0.00012
      - python -m spacy_metaphor assets assets/expressions
      - ${vars.convert} --format expressions --lang es assets/expressions/es-unlabelled.jsonl.gz corpus/es/unlabelled.spacy
      - >-
        python -m spacy_metaphor label corpus/es/unlabelled.spacy corpus/es/taught/unlabelled --gpu-id ${vars.gpu} --processes ${vars.processes}
        --model training/es/expression-teacher --model training/es/words ${vars.es.held_out} --exclude corpus/es/held
    deps: [training/es/student, corpus/es/expressions, corpus/es/held, corpus/es/texts.txt]
    outputs: [training/es/words, corpus/es/taught]

  - name: train-expressions-es
    help: Fold the student's vocabulary, and teach it expressions.
    script:
      - python -m scripts fold training/es/words training/es/words-folded corpus/es/texts.txt
      - >-
        ${vars.train} -o training/es/both --gpu-id ${vars.gpu} --nlp.lang es --encoder-from training/es/words-folded ${vars.both_layers}
        --paths.train corpus/es/train/cometa.spacy --paths.dev corpus/es/dev.spacy --paths.silver corpus/es/taught
        --vars.dropout 0.0 --corpora.train.misspelt 0.15 --fast_training.epochs 4 --fast_training.learn_rate 0.0004
        --components.metaphor_tagger.positive_weight 3.0
      - python -m scripts average training/es/both training/es/words-folded 0.15
    deps: [training/es/words, corpus/es/taught, corpus/es/train]
    outputs: [training/es/both]

  - name: shrink-es
    help: Prune the student to under half its weights, while it learns its own earlier scores.
    script:
      - python -m spacy_metaphor export training/es/both training/es/large --dev corpus/es/dev.spacy --dev corpus/es/held/choose.spacy --overwrite
      - >-
        python -m spacy_metaphor label corpus/es/unlabelled.spacy corpus/es/expressions corpus/es/texts.txt corpus/es/retaught
        --model training/es/large --model training/es/words ${vars.es.held_out} --exclude corpus/es/held
      - >-
        ${vars.train} -o training/es/shrunk --gpu-id ${vars.gpu} ${vars.es.gold} --encoder-from training/es/large ${vars.both_layers}
        --paths.silver corpus/es/retaught --vars.dropout 0.0 --corpora.train.misspelt 0.15 --fast_training.keep 0.43
        --fast_training.epochs 5 --fast_training.learn_rate 0.0004 --fast_training.vector_loss 1.0 --fast_training.word_loss 6.0
        --components.metaphor_tagger.positive_weight 2.0
    deps: [training/es/both, training/es/words, corpus/es/texts.txt]
    outputs: [training/es/shrunk]

  - name: export-es
    help: Export the student as the bundled Spanish model.
    script:
      - python -m spacy_metaphor export training/es/shrunk spacy_metaphor/lang/es/model --dev corpus/es/dev.spacy --dev corpus/es/held/choose.spacy --card spacy_metaphor/lang/es/model/MODEL_CARD.md --overwrite
    deps: [training/es/shrunk, corpus/es/dev.spacy]
    outputs: [spacy_metaphor/lang/es/model/encoder.onnx]

  - name: evaluate-es
    help: Score the bundled Spanish model on CoMeta, Meta4XNLI and the FLAVORS-AECC sample.
    script:
      - python -m spacy_metaphor evaluate corpus/es/test.spacy --lang es -o metrics/es.json
      - python -m spacy_metaphor evaluate corpus/es/meta4xnli_dev.spacy --lang es -o metrics/es-meta4xnli.json
      - python -m spacy_metaphor evaluate corpus/es/flavors_sample.spacy --lang es -o metrics/es-flavors.json
    deps: [spacy_metaphor/lang/es/model/encoder.onnx, corpus/es/test.spacy, corpus/es/meta4xnli_dev.spacy, corpus/es/flavors_sample.spacy]
    outputs: [metrics/es.json, metrics/es-meta4xnli.json, metrics/es-flavors.json]

  - name: package-es
    help: Build a wheel of a blank Spanish pipeline with the bundled model.
    script:
      - python -m spacy_metaphor package metaphor --lang es --scores metrics/es.json --terms LICENSE-WEIGHTS.md --version ${vars.version} --overwrite
    deps: [spacy_metaphor/lang/es/model, metrics/es.json, LICENSE-WEIGHTS.md]
    outputs: ["packages/es_metaphor-${vars.version}-py3-none-any.whl"]

  - name: evaluate-expressions
    help: Score the bundled models' expressions, on the model-labelled passages and on people's labels.
    script:
      - python -m spacy_metaphor evaluate corpus/en/held/report.spacy -o metrics/expressions/en.json
      - python -m spacy_metaphor evaluate corpus/en/held/reviews.spacy -o metrics/expressions/reviews.json
      - python -m spacy_metaphor evaluate corpus/en/held/lcc.spacy -o metrics/expressions/lcc-en.json
      - python -m spacy_metaphor evaluate corpus/en/held/lcc-families.spacy -o metrics/expressions/lcc-families.json
      - python -m spacy_metaphor evaluate corpus/es/held/report.spacy --lang es -o metrics/expressions/es.json
      - python -m spacy_metaphor evaluate corpus/es/held/patients.spacy --lang es -o metrics/expressions/patients.json
      - python -m spacy_metaphor evaluate corpus/es/held/lcc.spacy --lang es -o metrics/expressions/lcc-es.json
    deps: [spacy_metaphor/lang, corpus/en/held, corpus/es/held]
    outputs: [metrics/expressions]

  - name: train-best-en
    help: Train a new large encoder on the teachers' labels and the gold ones.
    script:
      - >-
        ${vars.train} -o training/en/best --gpu-id ${vars.gpu} ${vars.en.gold} --paths.silver corpus/en/silver
        --vars.encoder ${vars.teacher} --corpora.train.passes 2 --components.metaphor_tagger.positive_weight 1.0
        --fast_training.batch_pieces 8192 --fast_training.learn_rate 0.00005 --fast_training.first_trained 0
    deps: [configs/transformer.cfg, corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/silver]
    outputs: [training/en/best]

  - name: package-best-en
    help: Score the best English pipeline on the test sets, and build its wheel.
    script:
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --model training/en/best --gpu-id ${vars.gpu} -o metrics/best-en.json
      - python -m spacy_metaphor evaluate corpus/en/mohx.spacy --model training/en/best --gpu-id ${vars.gpu} -o metrics/best-en-mohx.json
      - python -m spacy_metaphor package metaphor_best --model training/en/best --scores metrics/best-en.json --terms LICENSE-WEIGHTS.md --version ${vars.version} --overwrite
    deps: [training/en/best, corpus/en/test.spacy, corpus/en/mohx.spacy, LICENSE-WEIGHTS.md]
    outputs: [metrics/best-en.json, metrics/best-en-mohx.json, "packages/en_metaphor_best-${vars.version}-py3-none-any.whl"]

  - name: train-vua18
    help: Train a teacher on the VUA-18 split alone, and score it there.
    script:
      - python -m spacy_metaphor assets assets/vua18
      - python -m spacy_metaphor convert --format vua18 assets/vua18/VUA_seq_formatted_train.csv corpus/vua18/train.spacy
      - python -m spacy_metaphor convert --format vua18 assets/vua18/VUA_seq_formatted_val.csv corpus/vua18/val.spacy
      - python -m spacy_metaphor convert --format vua18 assets/vua18/VUA_seq_formatted_test.csv corpus/vua18/test.spacy
      - >-
        ${vars.train} -o training/vua18 --gpu-id ${vars.gpu} --paths.train corpus/vua18/train.spacy --paths.dev corpus/vua18/val.spacy
        ${vars.teacher_options} --vars.encoder ${vars.teacher} --corpora.train.passes 5
      - python -m spacy_metaphor evaluate corpus/vua18/test.spacy --model training/vua18 --train corpus/vua18/train.spacy --gpu-id ${vars.gpu} -o metrics/vua18.json
    deps: [configs/transformer.cfg]
    outputs: [training/vua18, metrics/vua18.json]

  # Senses.

  - name: fit-senses
    help: Refit the bundled sense models. Needs `spacy-metaphor setup es`, en_core_web_lg and NLTK's semcor.
    script:
      - python -m spacy_metaphor assets assets/wordnet assets/flavors/uniwords_FLAVORS_AECC_v3.tsv assets/concreteness
      - python -m scripts fit_senses words assets/concreteness/brysbaert.txt
      - python -m scripts fit_senses network
      - python -m scripts fit_senses frequency assets/wordnet/Tag_Count_AnCora30.csv
      - python -m scripts fit_senses basic assets/flavors/uniwords_FLAVORS_AECC_v3.tsv

  - name: evaluate-senses
    help: Score the contextual and basic senses, and time them. Needs `spacy-metaphor setup es`.
    script:
      - python -m spacy_metaphor assets assets/wordnet assets/flavors/uniwords_FLAVORS_AECC_v3.tsv assets/senses
      - python -m scripts score_senses contextual assets/senses/ALL.data.xml assets/senses/ALL.gold.key.txt -o metrics/senses/contextual.json
      - python -m scripts score_senses frequency assets/wordnet/Tag_Count_AnCora30.csv -o metrics/senses/frequency.json
      - python -m scripts score_senses basic assets/flavors/uniwords_FLAVORS_AECC_v3.tsv assets/senses/mml.tsv -o metrics/senses/basic.json
      - python -m scripts score_senses speed corpus/en/train.spacy -o metrics/senses/speed.json
    deps: [corpus/en/train.spacy]
    outputs: [metrics/senses]
    no_skip: true

  - name: fit-lexicon
    help: Refit all that depends on the lexicons or the bundled encoders. Needs `spacy-metaphor setup es`, and convert-expressions-en and -es.
    script:
      - python -m scripts fit_senses ids en
      - python -m scripts fit_senses ids es
      - python -m scripts fit_senses tags en corpus/en/passages.jsonl
      - python -m scripts fit_senses tags es corpus/es/passages.jsonl
      - python -m scripts fit_senses meanings en corpus/en/passages.jsonl
      - python -m scripts fit_senses meanings es corpus/es/passages.jsonl

  - name: evaluate-explanations
    help: Score the explanations, and draw samples to judge. Needs `spacy-metaphor setup en`.
    script:
      - python -m spacy_metaphor assets assets/munch assets/senses/chainnet_metaphor.json assets/vuamc/vuamc_corpus_test.csv
      - python -m scripts score_explanations munch assets/munch/for_generation.csv assets/vuamc/vuamc_corpus_test.csv -o metrics/explanations/munch.json
      - python -m scripts score_explanations sources assets/senses/chainnet_metaphor.json -o metrics/explanations/sources.json
      - python -m scripts score_explanations verdicts data/explanations -o metrics/explanations/verdicts.json
      - python -m scripts score_explanations coverage corpus/en/passages-dev.jsonl --lang en -o metrics/explanations/coverage-en.json
      - python -m scripts score_explanations coverage corpus/es/passages-dev.jsonl --lang es -o metrics/explanations/coverage-es.json
      - python -m scripts score_explanations sample corpus/en/passages-dev.jsonl metrics/explanations/sample-en.csv --lang en
      - python -m scripts score_explanations sample corpus/es/passages-dev.jsonl metrics/explanations/sample-es.csv --lang es
    deps: [corpus/en/held, corpus/es/held]
    outputs: [metrics/explanations]
    no_skip: true

  # The papers.

  - name: train-vector-taggers
    help: Train the BiLSTM and bigram taggers and their ensemble, with thresholds for the All-POS targets.
    script:
      - >-
        python -m spacy train configs/bilstm.cfg -o training/bilstm -g ${vars.gpu}
        --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy --corpora.dev.targets_only true
        --paths.vectors ${vars.vectors} --paths.ratings ${vars.ratings} ${vars.train_options}
      - >-
        python -m spacy train configs/bigram.cfg -o training/bigram -g ${vars.gpu}
        --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy --corpora.dev.targets_only true
        --paths.vectors ${vars.vectors} --paths.ratings ${vars.ratings} ${vars.train_options}
      - >-
        python -m spacy train configs/ensemble.cfg -o training/ensemble -g ${vars.gpu}
        --paths.dev corpus/en/dev.spacy --corpora.dev.targets_only true --paths.vectors ${vars.vectors}
    deps: [configs/bilstm.cfg, configs/bigram.cfg, configs/ensemble.cfg, corpus/en/train.spacy, corpus/en/dev.spacy, "${vars.ratings}"]
    outputs: [training/bilstm/model-best, training/bigram/model-best, training/ensemble/model-best]

  - name: package-vector-taggers
    help: Score the three taggers on the shared task's test set, and build their wheels.
    script:
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --model training/bilstm/model-best -o metrics/bilstm.json
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --model training/bigram/model-best -o metrics/bigram.json
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --model training/ensemble/model-best -o metrics/ensemble.json
      - python -m spacy_metaphor package metaphor_bilstm --model training/bilstm/model-best --scores metrics/bilstm.json --terms configs/terms/vector-taggers.md --version ${vars.version} --overwrite
      - python -m spacy_metaphor package metaphor_bigram --model training/bigram/model-best --scores metrics/bigram.json --terms configs/terms/vector-taggers.md --version ${vars.version} --overwrite
      - python -m spacy_metaphor package metaphor_ensemble --model training/ensemble/model-best --scores metrics/ensemble.json --terms configs/terms/vector-taggers.md --version ${vars.version} --overwrite
    deps: [corpus/en/test.spacy, configs/terms/vector-taggers.md, training/bilstm/model-best, training/bigram/model-best, training/ensemble/model-best]
    outputs:
      - metrics/bilstm.json
      - packages/en_metaphor_bilstm-${vars.version}-py3-none-any.whl
      - metrics/bigram.json
      - packages/en_metaphor_bigram-${vars.version}-py3-none-any.whl
      - metrics/ensemble.json
      - packages/en_metaphor_ensemble-${vars.version}-py3-none-any.whl

  - name: reproduce-tables
    help: Run Tables 1 to 8 of the BiLSTM and bigram paper. After an interruption it resumes.
    script:
      - >-
        python -m scripts reproduction configs/tables.yml corpus/en metrics/tables.md
        --vectors ${vars.vectors} --ratings ${vars.ratings} --seeds ${vars.seeds} ${vars.table_options}
    deps: [configs, corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/test.spacy, "${vars.ratings}"]
    outputs: [metrics/tables.md, metrics/tables.json, metrics/tables.png]

  - name: compare-contrast
    help: Train metaphor_contrast and the plain tagger on VUAMC, with one encoder and budget. Use a GPU.
    script:
      - >-
        python -m spacy train configs/contrast_shared.cfg -o training/contrast -g ${vars.gpu}
        --nlp.lang en --vars.pipeline en_core_web_sm --vars.pos_component tagger
        --vars.encoder sentence-transformers/all-MiniLM-L6-v2 --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy
        --training.max_steps 1000 --training.eval_frequency 250 --training.batcher.size 800 --training.batcher.buffer 256
        --training.optimizer.learn_rate.initial_rate 0.0002 --training.optimizer.learn_rate.warmup_steps 100
      - >-
        python -m spacy train configs/transformer.cfg -o training/contrast-plain -g ${vars.gpu} --corpora.train.passes 1
        --vars.encoder sentence-transformers/all-MiniLM-L6-v2 --paths.train corpus/en/train.spacy --paths.dev corpus/en/dev.spacy
        --training.max_steps 1000 --training.eval_frequency 250 --training.batcher.size 800 --training.batcher.buffer 256
        --training.optimizer.learn_rate.initial_rate 0.0002 --training.optimizer.learn_rate.warmup_steps 100
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --model training/contrast/model-best -o metrics/contrast.json
      - python -m spacy_metaphor evaluate corpus/en/test.spacy --model training/contrast-plain/model-best -o metrics/contrast-plain.json
    deps: [corpus/en/train.spacy, corpus/en/dev.spacy, corpus/en/test.spacy]
    outputs: [training/contrast/model-best, metrics/contrast.json, metrics/contrast-plain.json]

  - name: time-contrast
    help: Time the shared config against three 150-piece passes per word.
    script:
      - python -m scripts contrast_speed corpus/en/test.spacy
    deps: [corpus/en/test.spacy]

  - name: time-contrast-es
    help: The same in Spanish, with a small encoder and with the config's own. It takes 40 minutes on two cores.
    script:
      - python -m scripts contrast_speed corpus/es/test.spacy --lang es --encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --layers 6
      - python -m scripts contrast_speed corpus/es/test.spacy --lang es --encoder FacebookAI/xlm-roberta-base
    deps: [corpus/es/test.spacy]

  - name: package-contrast
    help: Build a wheel of the pipeline from compare-contrast.
    script:
      - python -m spacy_metaphor package metaphor_contrast --model training/contrast/model-best --scores metrics/contrast.json --terms configs/terms/contrast.md --version ${vars.version} --overwrite
    deps: [training/contrast/model-best, metrics/contrast.json, configs/terms/contrast.md]
    outputs: ["packages/en_metaphor_contrast-${vars.version}-py3-none-any.whl"]

  # The three experiments resume by themselves, so they list no outputs.
  - name: flavors-full
    help: Run the FLAVORS-AECC experiments on the full corpus.
    script:
      - python -m spacy_metaphor assets assets/flavors/full ${vars.flavors.vocabulary}
      - python -m scripts flavors assets/flavors/full training/flavors --vocabulary ${vars.flavors.vocabulary} --config ${vars.flavors.config} --encoder ${vars.flavors.encoder} --contextual ${vars.flavors.contextual} --gpu-id ${vars.gpu} ${vars.flavors.options}

  - name: flavors-sample
    help: Run a small version of the experiments on the two public posts.
    script:
      - python -m spacy_metaphor assets assets/flavors
      - python -m scripts flavors assets/flavors/sample training/flavors-sample-small --vocabulary ${vars.flavors.vocabulary} ${vars.flavors.small} --epochs 2 --gpu-id ${vars.gpu}

  - name: flavors-stand-in
    help: Run a small version of the experiments on a stand-in from CoMeta.
    script:
      - python -m spacy_metaphor assets assets/cometa ${vars.flavors.vocabulary}
      - python -m scripts flavors assets/cometa/cometa_train.tsv training/flavors-stand-in-small --stand-in --vocabulary ${vars.flavors.vocabulary} ${vars.flavors.small} --best-only --epochs 1 --gpu-id ${vars.gpu}

  - name: flavors-paper
    help: Train the paper's config on the random split from flavors-stand-in, and score it. Use a GPU.
    script:
      - >-
        python -m spacy train configs/contrast_paper.cfg -o training/flavors-paper -g ${vars.gpu} --vars.encoder ${vars.flavors.encoder}
        --paths.train ${vars.flavors.split}/train.spacy --paths.dev ${vars.flavors.split}/dev.spacy
      - python -m scripts score_instances training/flavors-paper/model-best ${vars.flavors.split}/test.spacy --gpu-id ${vars.gpu}
    deps: [configs/contrast_paper.cfg, "${vars.flavors.split}"]
    outputs: [training/flavors-paper/model-best]

  # The manual's other figures.

  - name: time-interfaces
    help: Time every interface on a sentence, a post, a book and a corpus. Needs `spacy-metaphor setup`.
    script:
      - python -m scripts interfaces corpus/${vars.lang}/test.spacy --lang ${vars.lang} --python ${vars.python}
    deps: ["corpus/${vars.lang}/test.spacy"]
    no_skip: true

  - name: learning-curve
    help: Measure what `adapt` gains from 500 to 20,000 words of English Meta4XNLI.
    script:
      - python -m spacy_metaphor assets assets/meta4xnli/en/meta4xnli_train.tsv assets/meta4xnli/en/meta4xnli_dev.tsv
      - python -m spacy_metaphor convert --format meta4xnli --lang en assets/meta4xnli/en/meta4xnli_train.tsv corpus/meta4xnli-en/train.spacy
      - python -m spacy_metaphor convert --format meta4xnli --lang en assets/meta4xnli/en/meta4xnli_dev.tsv corpus/meta4xnli-en/dev.spacy
      - python -m scripts learning_curve corpus/meta4xnli-en/train.spacy corpus/meta4xnli-en/dev.spacy metrics/learning-curve.json
    deps: [spacy_metaphor/lang/en/model/encoder.onnx]
    outputs: [metrics/learning-curve.json]

  - name: measure-coverage
    help: Measure how often corrected intervals hold the true rate. Needs the labelled passages.
    script: [python -m scripts coverage assets/expressions]
    no_skip: true

  - name: time-review
    help: Time `review` and `report` on five million words made of the labelled passages.
    script: [python -m scripts review_speed assets/expressions/en-train.jsonl]
    no_skip: true

  - name: take-picture
    help: Retake the README's picture of the report. Needs Chromium.
    script: [python -m scripts picture]
    no_skip: true

  - name: plot-results
    help: Write the manual's tables and plot from docs/figures.yml.
    script: [python -m scripts figures]
