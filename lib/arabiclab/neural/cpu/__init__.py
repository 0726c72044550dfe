"""Recurrent training tuned for a CPU. The networks' plain `forward` passes are the definition.

Autograd spends most of a recurrent step outside matrix products. Here a step is one product and
one fused kernel, on buffers allocated once a batch, and every weight's gradient is a single large
product after the loop. Buffers are float32 or bfloat16; arithmetic is always float32.
"""
