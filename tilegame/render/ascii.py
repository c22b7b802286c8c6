"""ASCII stand-ins for the symbols that we and Textual draw. Letters, accented or not, stay."""

_STAND_INS: dict[int, str | int] = {
    **dict.fromkeys(range(0x2500, 0x2580), "+"),
    **dict.fromkeys(range(0x2580, 0x25A0), "#"),
    **dict.fromkeys(range(0x2800, 0x2900), "*"),
    **dict.fromkeys(map(ord, "─╌–—−▔"), "-"),
    **dict.fromkeys(map(ord, "━═"), "="),
    **dict.fromkeys(map(ord, "│┃║▏▕▎▊▌▐"), "|"),
    **dict.fromkeys(map(ord, "●•◆★✓"), "*"),
    **dict.fromkeys(map(ord, "·…░"), "."),
    **str.maketrans("■◇▶✗", "#o>x"),
    **str.maketrans("←→↑↓▲▼◀○×±’▁▂▃▒ε", "<>^v^v<ox~'_..oe"),
}


def to_ascii(text: str) -> str:
    return text.translate(_STAND_INS)
