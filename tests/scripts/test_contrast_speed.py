def test_the_benchmark_counts_words(script, toy_corpus, tiny_encoder, tiny_wordnets):
    printed = script("contrast_speed", toy_corpus, "--encoder", tiny_encoder, "--baseline-words", 1)
    assert "From an empty cache: 384 words" in printed and "all the text: 384 words" in printed


def test_an_unknown_name_lists_the_scripts(script):
    assert "one of: average, contrast_speed, coverage" in script("absent")
