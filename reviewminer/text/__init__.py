"""The only tokenizer: cleaning, words, sentences and n-gram keys."""
