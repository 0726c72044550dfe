# Every setting as published, on the papers' own licensed data. Meant for a GPU.
# A path that begins with `data:` lies in the data folder (`arabiclab data` shows it).
format: 1
note: The papers' own data and published settings.

normalization:
  text:
    # Arabic Gigaword, fifth edition (LDC2011T11), as plain text: a paragraph a line, no markup.
    - file: data:ldc/arabic-gigaword.txt
  training:
    qalb14-train:
      data:
        m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/train/QALB-2014-L1-Train.m2
      schedule:
        epochs: 30
        batch_size: 128
        learning_rate: 0.0005
        beta1: 0.9
        beta2: 0.999
        epsilon: 1.0e-8
        clip_norm: 10
  dev:
    qalb14-dev:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/dev/QALB-2014-L1-Dev.m2
  test:
    qalb14-test:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2014/test/QALB-2014-L1-Test.m2
    qalb15-test:
      m2: qalb:data/gec/QALB-0.9.1-Dec03-2021-SharedTasks/data/2015/test/QALB-2015-L1-Test.m2
  embeddings:
    dimensions: 300
    window: 2
    epochs: 1
    minimum_count: 5
    shortest_ngram: 2
    buckets: 2000000
  wide_window: 5
  model:
    character_width: 128
    hidden_width: 256
    dropout: 0.1
    sampling: 0.35
    beam_width: 5
    longest_line: 400
