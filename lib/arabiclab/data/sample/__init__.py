"""The bundled sample language: generated Arabic news, with its English and gold segmentation."""

from arabiclab.data.sample.sentences import DOMAINS, SampleSentence, sample_sentences

__all__ = ["DOMAINS", "SampleSentence", "sample_sentences"]
