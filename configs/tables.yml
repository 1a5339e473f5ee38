# Tables 1 to 8 of Bizzoni and Ghanimifard (2018), for `spacy project run tables`.
# A model is a config and its overrides. Keys that start with a dot continue
# "components.metaphor_tagger.model". `paper` is [precision, recall, F1], or F1 alone.

# Every model trains on the All-POS targets alone.
overrides:
  corpora.train.targets_only: true
  corpora.train.min_sentences: 0
  corpora.dev.targets_only: true

splits:
  # Tables 2 to 7 shuffle the training corpus and set aside this many sentences twice, for testing
  # and for early stopping. They start from the paper's plain setting.
  random:
    held_out: 1000
    overrides:
      .features.ratings: null
      .features.max_length: 50
      training.dropout: 0.0
      components.metaphor_tagger.positive_weight: 1.0
  # Table 8 uses the configs as they stand, and the shared task's test set.
  shared-task: {}

# A model's name may end in these, as in the paper: "bilstm+conc+chunk".
suffixes:
  conc: {.features.ratings: "${paths.ratings}"}
  chunk: {.features.max_length: 20}
  "301": {.input_width: 301}

models:
  dense: {config: bilstm.cfg, overrides: {.input_width: 0, .two_way: [], .head_width: 0}}
  lstm32: {config: bilstm.cfg, overrides: {.input_width: 0, .two_way: [], .one_way: [32], .head_width: 0}}
  bi32-bare: {config: bilstm.cfg, overrides: {.input_width: 0, .head_width: 0}}
  bi32: {config: bilstm.cfg, overrides: {.input_width: 0}}
  bi400: {config: bilstm.cfg, overrides: {.input_width: 0, .two_way: [400]}}
  bi32-lstm32: {config: bilstm.cfg, overrides: {.input_width: 0, .one_way: [32]}}
  bi400-lstm32: {config: bilstm.cfg, overrides: {.input_width: 0, .two_way: [400], .one_way: [32]}}
  bilstm: {config: bilstm.cfg}
  dense-bi300: {config: bilstm.cfg, overrides: {.two_way: [300]}}
  dense-bi300-lstm20: {config: bilstm.cfg, overrides: {.two_way: [300], .one_way: [20]}}
  dense-bi300-lstm100: {config: bilstm.cfg, overrides: {.two_way: [300], .one_way: [100]}}
  concat1: {config: bigram.cfg, overrides: {.n: 1}}
  concat2: {config: bigram.cfg}
  concat3: {config: bigram.cfg, overrides: {.n: 3}}
  concat4: {config: bigram.cfg, overrides: {.n: 4}}
  final-bilstm: {config: bilstm.cfg, split: shared-task}
  final-bigram: {config: bigram.cfg, split: shared-task}
  final-union: {config: ensemble.cfg, split: shared-task, members: [final-bilstm, final-bigram], overrides: {.combine: union}}
  final-mean: {config: ensemble.cfg, split: shared-task, members: [final-bilstm, final-bigram]}

# Table 1: the paper's count of tokens with a rating from 1 to 2, 2 to 3, and so on.
concreteness: [38262, 36730, 28664, 14473]

tables:
  2:
    title: Baselines
    rows:
      - {label: Haagsma and Bjerva (2016), paper: 53}
      - {label: Do Dinh and Gurevych (2016), paper: 56}
      - {label: Dense(1), model: dense, paper: 22}
      - {label: LSTM(32), model: lstm32, paper: 43}
      - {label: Bi-LSTM(32), model: bi32-bare, paper: 46}
      - {label: Bi-LSTM(32)+Dense(20), model: bi32, paper: 50}
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20), model: bilstm, paper: 56}
      - {label: Concat(n=2)+Dense(300), model: concat2, paper: 55}
  3:
    title: Window size
    rows:
      - {label: Concat(n=1), model: concat1, paper: [62.7, 45.9, 53.0]}
      - {label: Concat(n=2), model: concat2, paper: [58.8, 50.4, 54.3]}
      - {label: Concat(n=3), model: concat3, paper: [57.1, 53.1, 55.0]}
      - {label: Concat(n=4), model: concat4, paper: [64.9, 40.2, 49.7]}
  4:
    title: Depth and width
    rows:
      - {label: Bi-LSTM(32), model: bi32-bare, paper: 46}
      - {label: Bi-LSTM(32)+Dense(20), model: bi32, paper: 50}
      - {label: Bi-LSTM(400)+Dense(20), model: bi400, paper: 47}
      - {label: Bi-LSTM(32)+LSTM(32)+Dense(20), model: bi32-lstm32, paper: 35}
      - {label: Bi-LSTM(400)+LSTM(32)+Dense(20), model: bi400-lstm32, paper: 43}
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20), model: bilstm, paper: 56}
      - {label: Dense(300)+Bi-LSTM(300)+Dense(20), model: dense-bi300, paper: 56}
      - {label: Dense(300)+Bi-LSTM(300)+LSTM(20)+Dense(20), model: dense-bi300-lstm20, paper: 57}
      - {label: Dense(300)+Bi-LSTM(300)+LSTM(100)+Dense(20), model: dense-bi300-lstm100, paper: 40}
  5:
    title: Concreteness
    rows:
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20), model: bilstm, paper: [64.2, 49.8, 56.1]}
      - {label: Dense(301)+Bi-LSTM(32)+Dense(20)+Conc, model: bilstm+301+conc, paper: [58.0, 49.1, 53.0]}
      - {label: Concat(n=2)+Dense(300)+Conc, model: concat2+conc, paper: [55.4, 57.0, 56.2]}
      - {label: Concat(n=3)+Dense(300)+Conc, model: concat3+conc, paper: [56.7, 59.3, 58.0]}
  6:
    title: Sentence breaking
    rows:
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20), model: bilstm, paper: [64.2, 49.8, 56.1]}
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20)+Chunk, model: bilstm+chunk, paper: [67.1, 57.0, 62.1]}
      - {label: Concat(n=2)+Dense(300)+Chunk, model: concat2+chunk, paper: [57.1, 56.1, 56.0]}
      - {label: Concat(n=3)+Dense(300)+Chunk, model: concat3+chunk, paper: [61.1, 40.0, 49.1]}
  7:
    title: Concreteness and sentence breaking
    rows:
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20), model: bilstm, paper: [64.2, 49.8, 56.1]}
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20)+Chunk, model: bilstm+chunk, paper: [67.0, 57.1, 62.0]}
      - {label: Dense(301)+Bi-LSTM(32)+Dense(20)+Conc, model: bilstm+301+conc, paper: [58.1, 49.0, 53.1]}
      - {label: Dense(301)+Bi-LSTM(32)+Dense(20)+Conc+Chunk, model: bilstm+301+conc+chunk, paper: [64.9, 62.4, 63.6]}
      - {label: Concat(n=3)+Dense(300)+Conc+Chunk, model: concat3+conc+chunk, paper: [63.2, 44.6, 52.3]}
  8:
    title: The shared task's test set
    rows:
      - {label: Dense(300)+Bi-LSTM(32)+Dense(20), model: final-bilstm, paper: [63.8, 59.3, 61.5]}
      - {label: Concat(n=2)+Dense(300), model: final-bigram, paper: [64.2, 49.8, 56.1]}
      - {label: Combined (union), model: final-union, paper: [59.5, 68.0, 63.5]}
      - {label: Combined (weighted mean), model: final-mean, paper: [59.5, 68.0, 63.5]}

# The paper's findings, as the change in F1 from one model to another.
findings:
  - [Sentence breaking in the BiLSTM, bilstm, bilstm+chunk]
  - [Sentence breaking in Concat(n=2), concat2, concat2+chunk]
  - [Concreteness in the BiLSTM, bilstm, bilstm+301+conc]
  - [Concreteness in Concat(n=2), concat2, concat2+conc]
  - [Concreteness in Concat(n=3), concat3, concat3+conc]
  - [Both in the BiLSTM, bilstm, bilstm+301+conc+chunk]
  - [Window from 1 to 3, concat1, concat3]
  - [Window from 3 to 4, concat3, concat4]
  - [A dense layer before the BiLSTM, bi32, bilstm]
  - [Union against the BiLSTM alone, final-bilstm, final-union]
  - [Weighted mean against the BiLSTM alone, final-bilstm, final-mean]
