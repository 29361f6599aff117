"""Judge prose criteria: a model reads the evidence, and code checks what it quotes."""

from bot.verify.judge.judge import Judge

__all__ = ["Judge"]
