def confidence_of(rule: str) -> float:
    return 0.8
