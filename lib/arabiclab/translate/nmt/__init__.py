"""Neural translation: an LSTM encoder-decoder with global attention and input feeding."""
