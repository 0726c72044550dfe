# Small models on the bundled sample language. Needs no network, and minutes on two cores.
format: 1
note: >-
  This page shows the method on a small generated language with synthetic errors.
  It is no evidence about Arabic.

normalization:
  text:
    - sample: 30000
  training:
    synthetic:
      data: {synthetic: 8000}
      schedule:
        epochs: 1
        batch_size: 32
        learning_rate: 0.006
        beta2: 0.98
        clip_norm: 1
        warmup_steps: 30
        decay_share: 0.6
  dev:
    sample-dev: {sample: 300}
  test:
    sample-test: {sample: 300}
  embeddings: {dimensions: 32, epochs: 3, buckets: 20000}
  model: {character_width: 32, hidden_width: 64, vector_scale: 3, window: 32, guidance: 0.3}
