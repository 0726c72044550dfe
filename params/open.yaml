# Real, public data, and the papers' architectures at sizes that two CPU cores can train.
format: 1
note: >-
  Real, public data stands in for the papers' licensed corpora, and the models are smaller and
  trained for less time. No system here is trained on QALB.

normalization:
  text:
    - source: hindawi
    - source: wikipedia
  training:
    synthetic:
      data: {synthetic: 56000}
      schedule: &adam
        epochs: 1
        batch_size: 64
        learning_rate: 0.0025
        beta2: 0.98
        clip_norm: 1
        warmup_steps: 50
        decay_share: 0.6
    zaebuc-train:
      # ZAEBUC writes Latin commas where QALB and the books write Arabic ones.
      data: {m2: "zaebuc:data/m2edits/zaebuc/zaebuc_train.m2", arabic_punctuation: true}
      replay: 1200
      schedule: {<<: *adam, epochs: 3, learning_rate: 0.0005, warmup_steps: 10, decay_share: 1}
  dev:
    qalb14-dev:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/dev/QALB-2014-L1-Dev.m2
      optional: true
      outputs:
        MADAMIRA: madamira:ai/datasets/data/qalb/QALB.dev.mada
    zaebuc-dev:
      m2: zaebuc:data/m2edits/zaebuc/zaebuc_dev.m2
      arabic_punctuation: true
  test:
    qalb14-test:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/test/QALB-2014-L1-Test.m2
      optional: true
    qalb15-test:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2015/test/QALB-2015-L1-Test.m2
      optional: true
    zaebuc-test:
      m2: zaebuc:data/m2edits/zaebuc/zaebuc_test.m2
      arabic_punctuation: true
  embeddings: {dimensions: 100, epochs: 2, buckets: 400000}
  model: {character_width: 64, hidden_width: 128, vector_scale: 3, window: 56, guidance: 0.2}
  seeds: 3
