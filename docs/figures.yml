# Every measured table of the manual. A page shows one under the line <!-- figures: NAME -->.
# After a change here, run `python -m scripts figures`, which rewrites the tables and the plot.
#
# A table's first row is its header. A cell is text, a number, ~ for none, or [score, low, high]
# for a score with its 95% interval. Quote a number to keep its sign or a last zero.

english:
  - ["Model", "All tokens", "All-POS", "Verbs", "Words/s"]
  - ["**Bundled**", [79.5, 78.6, 80.4], [73.1, 71.9, 74.4], [76.9, 75.2, 78.6], 49500]
  - ["`en_metaphor_best`", [81.3, 80.4, 82.1], [74.3, 73.1, 75.5], [79.1, 77.4, 80.7], 99]
  - ["roberta-base", [79.4, 78.5, 80.2], [72.4, 71.2, 73.5], [77.7, 76.1, 79.2], 544]
  - ["BiLSTM", null, 63.7, null, 48000]
  - ["Bigram", null, 58.9, null, 100000]
  - ["DeepMet ensemble, published", null, 76.9, 80.4, null]
  - ["ContrastWSD, published, approximate", null, 74, null, null]
  - ["MelBERT, published", null, 72.3, 75.7, null]
  - ["DeBERTa-v3-large, self-reported", 82.3, null, null, null]
  - ["Bigrams and BiLSTMs, published", null, 63.5, null, null]

english-running-text:
  - ["Model", "All tokens", "All-POS", "Verbs", "Calibration error, All-POS"]
  - ["**Bundled**", [79.4, 78.5, 80.3], [73.0, 71.7, 74.3], [76.6, 74.9, 78.1], "0.010"]
  - ["`en_metaphor_best`", [81.9, 81.1, 82.7], [75.2, 74.0, 76.4], [79.9, 78.4, 81.4], 0.034]
  - ["roberta-base", [80.0, 79.1, 80.8], [73.1, 72.0, 74.2], [78.1, 76.5, 79.6], 0.041]

english-other-sets:
  - ["Other test sets, own tokens", "Ours", "Published"]
  - ["MOH-X, zero-shot", "Bundled 79.5 (76.3 to 82.8); `en_metaphor_best` 82.9 (79.6 to 86.1)", "MelBERT 79.2"]
  - ["VUA-18", "roberta-large, trained on that split alone: 79.4 (78.4 to 80.3)", "Gao et al. 72.6; MelBERT 78.5, and 79.8 bagged"]

english-by-kind:
  - ["All-POS", "F1", "All tokens", "F1"]
  - ["Academic", 78.6, "Prepositions", 90.0]
  - ["News", 75.5, "Verbs", 76.5]
  - ["Fiction", 67.4, "Adverbs", 72.6]
  - ["Conversation", 60.3, "Nouns", 71.4]
  - ["Lemmas seen in training", 75.5, "Adjectives", 68.8]
  - ["Unseen lemmas", 53.5, null, null]

spanish:
  - ["Set", "Tokens", "Metaphors", "Bundled", "XLM-R-large teacher", "Published"]
  - ["CoMeta test", 23774, 432, [64.6, 59.9, 68.9], [66.6, 62.6, 70.5], "XLM-R-base 65.0; mDeBERTa 67.5"]
  - ["Meta4XNLI development set", 32285, 474, [66.1, 62.2, 69.4], [69.9, 65.8, 73.2], null]
  - ["FLAVORS-AECC sample", 2981, 62, [38.6, 25.0, 49.4], [34.8, 23.1, 45.1], null]

speed:
  - [null, "English, 16 MB", "Spanish, 20 MB"]
  - ["`nlp.pipe`, words/s", 49500, 41800]
  - ["The baseline in a `transformers` pipeline", "544: **91 times** slower", "496: **84 times** slower"]
  - ["The baseline as int8 ONNX", "2,540: 20 times slower", "2,490: 17 times slower"]
  - ["One 20-word sentence through `nlp()`, median", "1.3 ms", "1.4 ms"]

interfaces:
  - ["Interface", "Sentence, 20 words", "Post, 200 words", "Book, 40,000 words", "Corpus, 40,000 words in 575 texts"]
  - ["`nlp()`", "3.6 ms", "11.4 ms", "1.58 s", "1.82 s"]
  - ["`nlp.pipe`", "2.7 ms", "9.4 ms", "1.58 s", "0.97 s"]
  - ["`python -c 'import spacy'`", "0.61 s", null, null, null]
  - ["`tag in.txt`", "0.81 s", "0.82 s", "2.25 s", "2.49 s"]
  - ["`tag in.txt -o out.jsonl`", "0.82 s", "0.84 s", "2.33 s", "2.51 s"]
  - ["`tag in.docx -o out.jsonl`", "0.85 s", "0.92 s", "2.30 s", "2.71 s"]
  - ["`tag in.csv -o out.jsonl`", "0.82 s", "0.85 s", "2.49 s", "2.39 s"]
  - ["`tag in.xlsx -o out.jsonl`", "0.84 s", "0.85 s", null, "2.51 s"]
  - ["`tag in.jsonl -o out.jsonl`", "0.86 s", "0.87 s", "2.28 s", "2.34 s"]
  - ["`tag in.spacy -o out.jsonl`", "0.84 s", "0.84 s", "2.66 s", "3.97 s"]
  - ["`tag in.jsonl -o out.csv`", "0.83 s", "0.89 s", "2.41 s", "2.67 s"]
  - ["`tag in.jsonl -o out.xlsx`", "0.90 s", "0.88 s", "2.94 s", "3.03 s"]
  - ["`tag in.jsonl -o out.html`", "1.16 s", "1.12 s", "3.05 s", "3.15 s"]
  - ["`tag in.jsonl -o out.spacy`", "0.87 s", "0.88 s", "3.03 s", "5.24 s"]
  - ["`tag in.jsonl -o out.conllu`", "0.85 s", "0.93 s", "3.08 s", "3.25 s"]
  - ["`tag in.jsonl -o out.tsv`", "0.88 s", "0.93 s", "3.16 s", "2.75 s"]
  - ["`tag in.jsonl --explain -o explained.jsonl`", "1.05 s", "1.10 s", "3.33 s", "3.25 s"]
  - ["`report out.jsonl -o report.html`", "0.91 s", "1.07 s", "1.37 s", "1.49 s"]
  - ["`convert --format cometa in.tsv gold.spacy`", "0.70 s", "0.69 s", "1.54 s", "1.53 s"]
  - ["`evaluate gold.spacy`", "0.88 s", "0.91 s", "4.02 s", "4.09 s"]

long-runs:
  - ["Posts", "Words", "Time", "Peak memory"]
  - [4918, "0.5 million", "20 s", "364 MB"]
  - [49205, "5.1 million", "2 minutes 44 s", "585 MB"]

long-reports:
  - ["On 5,000,000 words", "Takes"]
  - ["Opening `review`, to the overview's figures", "1.6 s"]
  - ["A filter, search or sort (21 of them)", "median 51 ms, slowest 160 ms"]
  - ["A decision, saved (26)", "median 5 ms, slowest 8 ms"]
  - ["A screen of figures after a decision (5)", "median 426 ms, slowest 501 ms"]
  - ["Indexing, once", "32 s of CPU, 341 MB"]
  - ["`report`", "39 s of CPU, 392 MB; a page of 9.7 MB"]

adapting:
  - [Labelled words, Metaphors among them, Threshold only, Head only, Tuned]
  - [500, 12, 23.0, 38.2, "**42.6**"]
  - [1000, 28, 22.3, 45.4, "**47.5**"]
  - [2000, 46, 22.9, "**48.5**", 46.5]
  - [5000, 103, 22.6, 48.8, "**51.7**"]
  - [10000, 195, 22.6, "**53.9**", 53.2]
  - [20000, 401, 23.0, 53.4, "**53.8**"]

explanations-judged:
  - ["Share of expressions", "Both meanings right, and they contrast", "A meaning shown is wrong", "No figurative meaning shown", "The paraphrase is right"]
  - ["English", [69.8, 65.5, 73.9], [8.0, 5.6, 10.4], 23.7, 65.0]
  - ["Spanish", [69.8, 64.5, 75.2], [7.7, 5.7, 9.7], 23.8, 65.2]

explanations-coverage:
  - ["Share of expressions found", "Expressions", "With a basic meaning", "With both meanings"]
  - ["English", 656, 95.6, 79.1]
  - ["Spanish", 464, 93.3, 77.4]

explanations-munch:
  - ["Paraphrase", "Given for", "Matches a person's"]
  - ["The lexicon, then WordNet", 60.7, 19.6]
  - ["The first WordNet synonym", null, 18.3]

explanations-speed:
  - ["Input", "`tag`", "`tag --explain`", "Times as long"]
  - ["English, a sentence", "0.78 s", "0.99 s", 1.3]
  - ["English, 40,000 words", "2.61 s", "3.19 s", 1.2]
  - ["English, 250,000 words", "8.64 s", "11.32 s", 1.3]
  - ["Spanish, a sentence", "0.78 s", "1.16 s", 1.5]
  - ["Spanish, 40,000 words", "2.45 s", "3.38 s", 1.4]
  - ["Spanish, 250,000 words", "8.86 s", "12.28 s", 1.4]

senses-contextual:
  - [Set, Words, "`glosses`", "`first`", "`lesk`"]
  - ["**All but SemEval-2007**", 6798, "**73.2**", 65.9, 46.0]
  - [Senseval-2, 2282, 74.3, 66.8, 46.6]
  - [Senseval-3, 1850, 71.4, 66.2, 43.7]
  - [SemEval-2013, 1644, 72.7, 63.0, 46.4]
  - [SemEval-2015, 1022, 75.0, 67.8, 47.9]
  - [Nouns of those four, 4141, 76.5, 67.7, 47.1]
  - [Verbs, 1356, 58.3, 50.4, 30.5]
  - [Adjectives, 955, 77.1, 74.3, 56.0]
  - [Adverbs, 346, 82.1, 80.9, 65.6]
  - [SemEval-2007 (development), 455, 64.8, 55.2, 31.2]

senses-basic:
  - [Share of lemmas, Lemmas, "`ranker`", "`first`", Chance, "Lead over `first`"]
  - ["Spanish: agrees with FLAVORS, where its sense is one of the lemma's own", 159, "**45.3**", 32.7, 21.0, 2.5 to 21.4]
  - ["The same, over all lemmas with an entry", 222, 32.4, 23.4, 15.1, 2.3 to 15.3]
  - ["Spanish: agrees with model-labelled senses of common, mostly physical words", 248, 78.2, 30.2, 25.6, 40.7 to 54.8]
  - ["English: picks a sense that people judged literal", 92, "**91.3**", 75.0, 48.3, 7.6 to 25.0]

contrast:
  - [~, All tokens, All-POS, Verbs]
  - ["`metaphor_tagger`", [74.6, 73.7, 75.5], [67.2, 65.9, 68.4], [71.4, 69.6, 73.1]]
  - ["`metaphor_contrast`", [76.1, 75.2, 77.0], [69.2, 68.0, 70.4], [74.2, 72.4, 75.9]]

contrast-paper:
  - [Test instances, Precision, Recall, F1]
  - [1048, 65.1, 67.2, [66.1, 59.9, 71.4]]

contrast-speed:
  - [~, "English: all-MiniLM-L6-v2", "Spanish: six layers of paraphrase-multilingual-MiniLM-L12-v2", "Spanish: XLM-R-base"]
  - ["**A loaded pipeline, on text that it has not seen**", "**3,967 (267)**", "**3,462 (240)**", "**535 (247)**"]
  - ["Only its first batch: 12,392 and 3,150 words", "3,550 (243)", "3,538 (231)", "495 (235)"]
  - ["The same text again, with every definition cached", "4,163 (282)", "4,115 (276)", "610 (285)"]
  - ["One paragraph at a time, as with `nlp(text)`", "1,974 (132)", "1,433 (95)", "282 (132)"]
  - ["With no [saved definitions](contrast.md#saved-definitions), from an empty cache", "1,879 (127)", "983 (66)", "141 (65)"]
  - [The baseline, 14.9, 14.4, 2.2]
  - [Seconds to encode the definitions that are saved, 167, 191, 1292]

flavors-sample:
  - [Split, Control, Manual, First entry]
  - [Random, [36.9, 6.7, 63.0], [32.6, 4.0, 59.4], [36.7, 8.0, 62.8]]
  - [Lemma, [21.8, 0.0, 51.6], [12.1, 0.0, 38.9], [10.7, 0.0, 30.7]]

flavors-stand-in:
  - [Split, Control, Manual, First entry]
  - [Random, [55.1, 49.1, 60.1], [54.5, 47.9, 59.9], [54.8, 48.3, 60.3]]
  - [Lemma, [49.3, 43.5, 54.8], [53.3, 47.4, 58.7], [52.4, 46.5, 57.8]]

flavors-stand-in-six-layers:
  - [Split, Control, Manual, First entry]
  - [Random, [64.0, 57.9, 69.0], [63.2, 56.6, 68.6], [63.2, 57.0, 68.6]]
  - [Lemma, [58.4, 52.6, 64.1], [56.8, 51.4, 62.0], [57.7, 52.1, 62.8]]

vectors-1:
  - [Rating, Paper, Ours]
  - [1 to 2, 38262, 55460]
  - [2 to 3, 36730, 35067]
  - [3 to 4, 28664, 28237]
  - [4 to 5, 14473, 12569]

vectors-2:
  - ["Model", "Paper F1", "F1", "95% interval"]
  - ["Haagsma and Bjerva (2016)", "53", null, null]
  - ["Do Dinh and Gurevych (2016)", "56", null, null]
  - ["Dense(1)", "22", "47.1 ± 1.0", "44.4 to 49.4"]
  - ["LSTM(32)", "43", "61.1 ± 0.6", "58.6 to 63.5"]
  - ["Bi-LSTM(32)", "46", "62.9 ± 0.2", "60.6 to 65.2"]
  - ["Bi-LSTM(32)+Dense(20)", "50", "62.5 ± 0.4", "60.2 to 64.8"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)", "56", "63.8 ± 0.4", "61.3 to 66.1"]
  - ["Concat(n=2)+Dense(300)", "55", "60.8 ± 0.7", "58.4 to 63.3"]

vectors-3:
  - ["Model", "Paper P", "Paper R", "Paper F1", "P", "R", "F1", "95% interval"]
  - ["Concat(n=1)", "62.7", "45.9", "53.0", "53.8", "70.0", "60.8 ± 0.4", "58.2 to 63.4"]
  - ["Concat(n=2)", "58.8", "50.4", "54.3", "54.8", "68.6", "60.8 ± 0.7", "58.4 to 63.3"]
  - ["Concat(n=3)", "57.1", "53.1", "55.0", "55.7", "65.4", "59.9 ± 0.4", "57.5 to 62.3"]
  - ["Concat(n=4)", "64.9", "40.2", "49.7", "53.4", "68.4", "59.9 ± 0.7", "57.6 to 62.3"]

vectors-4:
  - ["Model", "Paper F1", "F1", "95% interval"]
  - ["Bi-LSTM(32)", "46", "62.9 ± 0.2", "60.6 to 65.2"]
  - ["Bi-LSTM(32)+Dense(20)", "50", "62.5 ± 0.4", "60.2 to 64.8"]
  - ["Bi-LSTM(400)+Dense(20)", "47", "64.9 ± 0.8", "62.4 to 67.1"]
  - ["Bi-LSTM(32)+LSTM(32)+Dense(20)", "35", "62.4 ± 0.6", "60.1 to 64.7"]
  - ["Bi-LSTM(400)+LSTM(32)+Dense(20)", "43", "65.0 ± 0.4", "62.6 to 67.1"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)", "56", "63.8 ± 0.4", "61.3 to 66.1"]
  - ["Dense(300)+Bi-LSTM(300)+Dense(20)", "56", "65.5 ± 1.0", "63.0 to 67.9"]
  - ["Dense(300)+Bi-LSTM(300)+LSTM(20)+Dense(20)", "57", "64.4 ± 0.1", "62.0 to 66.7"]
  - ["Dense(300)+Bi-LSTM(300)+LSTM(100)+Dense(20)", "40", "64.4 ± 0.5", "61.8 to 66.7"]

vectors-5:
  - ["Model", "Paper P", "Paper R", "Paper F1", "P", "R", "F1", "95% interval"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)", "64.2", "49.8", "56.1", "59.6", "68.6", "63.8 ± 0.4", "61.3 to 66.1"]
  - ["Dense(301)+Bi-LSTM(32)+Dense(20)+Conc", "58.0", "49.1", "53.0", "59.7", "68.6", "63.8 ± 1.4", "61.4 to 66.1"]
  - ["Concat(n=2)+Dense(300)+Conc", "55.4", "57.0", "56.2", "55.3", "67.1", "60.6 ± 0.5", "58.0 to 63.3"]
  - ["Concat(n=3)+Dense(300)+Conc", "56.7", "59.3", "58.0", "54.7", "68.7", "60.9 ± 0.8", "58.4 to 63.2"]

vectors-6:
  - ["Model", "Paper P", "Paper R", "Paper F1", "P", "R", "F1", "95% interval"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)", "64.2", "49.8", "56.1", "59.6", "68.6", "63.8 ± 0.4", "61.3 to 66.1"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)+Chunk", "67.1", "57.0", "62.1", "58.4", "71.1", "64.0 ± 0.7", "61.6 to 66.3"]
  - ["Concat(n=2)+Dense(300)+Chunk", "57.1", "56.1", "56.0", "55.5", "67.2", "60.8 ± 0.6", "58.3 to 63.3"]
  - ["Concat(n=3)+Dense(300)+Chunk", "61.1", "40.0", "49.1", "56.4", "66.0", "60.8 ± 1.0", "58.2 to 63.2"]

vectors-7:
  - ["Model", "Paper P", "Paper R", "Paper F1", "P", "R", "F1", "95% interval"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)", "64.2", "49.8", "56.1", "59.6", "68.6", "63.8 ± 0.4", "61.3 to 66.1"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)+Chunk", "67.0", "57.1", "62.0", "58.4", "71.1", "64.0 ± 0.7", "61.6 to 66.3"]
  - ["Dense(301)+Bi-LSTM(32)+Dense(20)+Conc", "58.1", "49.0", "53.1", "59.7", "68.6", "63.8 ± 1.4", "61.4 to 66.1"]
  - ["Dense(301)+Bi-LSTM(32)+Dense(20)+Conc+Chunk", "64.9", "62.4", "63.6", "59.0", "69.7", "63.9 ± 0.7", "61.5 to 66.2"]
  - ["Concat(n=3)+Dense(300)+Conc+Chunk", "63.2", "44.6", "52.3", "57.9", "63.7", "60.6 ± 0.3", "58.0 to 63.0"]

vectors-8:
  - ["Model", "Paper P", "Paper R", "Paper F1", "P", "R", "F1", "95% interval"]
  - ["Dense(300)+Bi-LSTM(32)+Dense(20)", "63.8", "59.3", "61.5", "59.9", "68.1", "63.7 ± 0.3", "62.4 to 64.9"]
  - ["Concat(n=2)+Dense(300)", "64.2", "49.8", "56.1", "53.4", "65.7", "58.9 ± 0.2", "57.7 to 60.2"]
  - ["Combined (union)", "59.5", "68.0", "63.5", "57.5", "69.4", "62.9 ± 1.0", "61.6 to 64.1"]
  - ["Combined (weighted mean)", "59.5", "68.0", "63.5", "59.3", "69.8", "64.1 ± 0.5", "62.8 to 65.3"]

vectors-changes:
  - ["Change", "Paper", "Ours", "95% interval"]
  - ["Sentence breaking in the BiLSTM", "+6.0", "+0.2", "-0.7 to +1.2"]
  - ["Sentence breaking in Concat(n=2)", "+1.7", "-0.0", "-0.8 to +0.8"]
  - ["Concreteness in the BiLSTM", "-3.1", "+0.0", "-1.0 to +1.1"]
  - ["Concreteness in Concat(n=2)", "+1.9", "-0.2", "-1.2 to +0.7"]
  - ["Concreteness in Concat(n=3)", "+3.0", "+0.9", "-0.1 to +2.0"]
  - ["Both in the BiLSTM", "+7.5", "+0.1", "-0.9 to +1.1"]
  - ["Window from 1 to 3", "+2.0", "-0.9", "-2.7 to +0.8"]
  - ["Window from 3 to 4", "-5.3", "+0.0", "-1.0 to +1.1"]
  - ["A dense layer before the BiLSTM", "+6.1", "+1.3", "+0.2 to +2.4"]
  - ["Union against the BiLSTM alone", "+2.0", "-0.8", "-1.3 to -0.2"]
  - ["Weighted mean against the BiLSTM alone", "+2.0", "+0.4", "+0.1 to +0.8"]

coverage-simulated:
  - ["Study", "Family", "Corrected", "Uncorrected", "Sample alone"]
  - ["600 posts, 200 passages checked", "80% found", "95.3% (2.7)", "94.2% (1.8)", "95.0% (3.9)"]
  - ["600 posts, 200 passages checked", "40% found", "95.3% (3.4)", "0.0% (1.3)", "94.8% (3.9)"]
  - ["600 posts, 200 passages checked", "rare", "97.4% (0.8)", "83.9% (0.3)", "95.9% (0.9)"]
  - ["600 posts, 50 checked", "80% found", "97.0% (5.2)", "94.2% (1.8)", "95.1% (8.0)"]
  - ["600 posts, 50 checked", "40% found", "96.5% (6.8)", "0.0% (1.3)", "95.4% (8.0)"]
  - ["600 posts, 50 checked", "rare", "96.0% (2.0)", "83.9% (0.3)", "95.5% (2.3)"]
  - ["600 posts, 800 checked", "80% found", "95.0% (1.9)", "94.2% (1.8)", "94.8% (2.1)"]
  - ["600 posts, 800 checked", "40% found", "95.0% (2.0)", "0.0% (1.3)", "95.2% (2.1)"]
  - ["600 posts, 800 checked", "rare", "96.5% (0.4)", "83.9% (0.3)", "96.5% (0.4)"]
  - ["30 interviews, 200 checked", "80% found", "93.8% (6.4)", "93.0% (6.0)", "93.8% (7.0)"]
  - ["30 interviews, 200 checked", "40% found", "95.4% (6.7)", "21.4% (3.8)", "94.7% (7.0)"]
  - ["30 interviews, 200 checked", "rare", "96.8% (0.9)", "86.7% (0.5)", "96.9% (1.1)"]

coverage-real:
  - ["Set", "Rate of", "Corrected", "Uncorrected", "Sample alone"]
  - ["`en-dev`", "All expressions", "94.8% (7.1)", "74.2% (5.6)", "95.1% (9.4)"]
  - ["`en-dev`", "Journey and Body and health", "95.5 to 95.6% (2.1)", "38.1 to 87.9% (1.3)", "94.8 to 94.9% (2.6)"]
  - ["`en-dev`", "The next six families", "95.0 to 96.7% (1.6)", "45.7 to 94.8% (0.9)", "94.2 to 95.9% (1.8)"]
  - ["`es-dev`", "All expressions", "95.2% (6.8)", "0.1% (5.4)", "95.1% (9.4)"]
  - ["`es-dev`", "Journey and Body and health", "95.5 to 96.0% (2.0)", "48.9 to 86.8% (1.2)", "95.6 to 96.0% (2.4)"]
  - ["`es-dev`", "The next six families", "95.7 to 96.4% (1.4)", "12.6 to 93.5% (0.9)", "94.2 to 95.8% (1.9)"]
  - ["`es-patients-dev`", "All expressions", "95.6% (5.3)", "29.2% (3.7)", "93.5% (6.5)"]
  - ["`es-patients-dev`", "Journey and Body and health", "95.2 to 95.5% (1.9)", "3.2 to 92.0% (0.9)", "94.1 to 95.7% (2.2)"]
  - ["`es-patients-dev`", "The next six families", "83.4 to 96.8% (1.4)", "0.0 to 93.0% (0.6)", "86.8 to 95.5% (1.6)"]

expressions:
  - [null, "`en-dev`", "`es-dev`", "`es-patients-dev`"]
  - ["Expressions", 731, 563, 317]
  - ["**F1**", [75.5, 72.0, 78.9], [74.4, 71.4, 77.7], [66.2, 60.9, 70.7]]
  - ["Precision", [73.2, 69.3, 77.3], [68.9, 65.2, 73.0], [69.7, 64.5, 74.3]]
  - ["Recall", [78.0, 73.6, 82.0], [80.8, 77.7, 84.6], [63.1, 56.4, 69.1]]
  - ["Recall at vividness 2 and 3", [82.8, 77.1, 87.7], [77.0, 71.7, 83.1], [69.8, 58.3, 80.2]]
  - ["Exact extent", [82.1, 78.4, 86.0], [83.1, 80.0, 86.0], [80.0, 74.6, 86.1]]
  - ["Head", [93.3, 90.9, 95.3], [94.7, 92.6, 96.8], [93.5, 89.9, 96.7]]
  - ["Family", [83.5, 79.8, 86.8], [84.0, 80.6, 87.5], [78.0, 71.7, 83.2]]
  - ["Topic", [60.2, 55.1, 65.1], [68.8, 63.9, 73.2], [54.5, 47.8, 63.8]]
  - ["F1 of metaphors", [72.1, 68.2, 75.8], [69.7, 66.2, 73.4], [62.1, 54.3, 68.2]]
  - ["F1 of similes", [70.6, 57.1, 83.3], [70.0, 40.0, 88.9], [71.4, 36.4, 94.1]]
  - ["F1 of personifications", [22.2, 6.7, 36.4], [12.9, 0.0, 29.6], [11.8, 0.0, 27.3]]
  - ["F1 of idioms", [47.8, 35.3, 58.6], [52.5, 39.6, 64.1], [54.1, 42.4, 66.7]]
  - ["Calibration error", "0.044", "0.055", "0.055"]

expressions-people:
  - ["Set", "Measure", "Score"]
  - ["Film reviews (Fuoli et al.)", "F1 over the words inside expressions", [57.5, 53.2, 61.2]]
  - ["The same", "AUC of vividness against \"creative\"", "0.82"]
  - ["LCC, English", "F1 on the judged word", [83.5, 82.1, 84.8]]
  - ["LCC, Spanish", "F1 on the judged word", [81.4, 79.6, 83.2]]
  - ["LCC, English", "Family, with people's domains mapped to ours by a language model", [73.1, 70.5, 75.8]]

expressions-by-source:
  - ["Set", "[Source](../data/README.md#expressions)", "Expressions", "F1"]
  - ["`en-dev`", "`counsel`", 71, [84.4, 76.9, 91.3]]
  - ["`en-dev`", "`goemotions`", 48, [70.1, 59.6, 79.1]]
  - ["`en-dev`", "`gum`", 113, [65.8, 59.8, 70.0]]
  - ["`en-dev`", "`lcc`", 158, [82.1, 77.3, 86.2]]
  - ["`en-dev`", "`litbank`", 34, [52.1, 42.9, 58.5]]
  - ["`en-dev`", "`onestop`", 68, [63.1, 34.1, 80.9]]
  - ["`en-dev`", "`sotu`", 40, [81.0, 75.0, 82.5]]
  - ["`en-dev`", "`support`", 199, [80.9, 76.1, 85.1]]
  - ["`es-dev`", "`eltec`", 37, [61.7, 40.0, 68.1]]
  - ["`es-dev`", "`lcc`", 214, [80.6, 76.4, 84.9]]
  - ["`es-dev`", "`muchocine`", 312, [71.6, 67.0, 76.1]]
