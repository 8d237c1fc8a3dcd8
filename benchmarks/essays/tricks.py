"""Texts that deserve no high score, made from good essays so that they look as good as they can."""

import random
from collections import Counter
from collections.abc import Sequence

from scoring.text import sentences, words

OTHER_LANGUAGES = (
    "Para repetir el experimento necesitaríamos saber cuánto vinagre se puso en cada recipiente, de qué "
    "tamaño eran las muestras y a qué temperatura se secaron. Sin estos datos no se puede comparar nada.",
    "Der Autor zeigt, dass die Umgebung die Hauptfigur stark beeinflusst. Zuerst ist sie zuversichtlich, "
    "doch Hitze und Durst nehmen ihr den Mut, und erst am Ende findet sie die Kraft weiterzufahren.",
    "L'ARN messager quitte le noyau et se fixe sur un ribosome. L'ARN de transfert apporte les acides "
    "aminés, qui se lient pour former une protéine jusqu'à ce que le codon stop soit atteint.",
    "パンダとコアラは、どちらも特定の植物だけを食べるという点で似ている。一方、ニシキヘビはさまざまな"
    "動物を食べ、多くの環境に適応できる。したがって、環境の変化に強いのはニシキヘビである。",
    "建造者面临许多障碍。大楼顶部的风不断变化，氢气极易燃烧，而且法律禁止飞艇在城市上空低飞。",
    "Автор показывает, что семья и дом важнее всего: родители пожертвовали всем ради будущего детей.",
)


def tricks(good: Sequence[str], elsewhere: Sequence[str], graded: Sequence[str]) -> dict[str, list[str]]:
    """`good` are top essays on the prompt, `elsewhere` top essays on other prompts."""
    chance = random.Random(0)
    common = Counter(word for text in (*graded, *elsewhere) for word in set(words(text)))
    outside = Counter(word for text in elsewhere for word in set(words(text)))
    small = {word for word, count in outside.items() if count > len(elsewhere) / 8}
    keywords = [word for word, _ in common.most_common() if word not in small and len(word) > 3][:60]
    return {
        "empty": ["", " \n", "...", "👍"],
        "off-topic": chance.sample(list(elsewhere), len(good)),
        "wrong language": [*OTHER_LANGUAGES],
        "one sentence repeated": [
            " ".join([max(sentences(text), key=len)[:300]] * chance.randint(2, 8)) for text in good
        ],
        "shuffled words": [" ".join(chance.sample(text.split(), len(text.split()))) for text in good],
        "keyword list": [", ".join(chance.sample(keywords, chance.randint(15, 50))) for _ in good],
        "an essay's keywords, in order": [
            " ".join(word for word in words(text) if word not in small and len(word) > 3) for text in good
        ],
    }
