from collections.abc import Sequence

missed: list[str] = []


def report(measure: str, value: float, unit: str, most: float | None = None) -> None:
    verdict = ""
    if most is not None:
        verdict = f"at most {most:g}: {'met' if value <= most else 'MISSED'}"
        if value > most:
            missed.append(measure)
    print(
        f"{measure:<62}{value:>9.{0 if value == int(value) else 2}f} {unit:<6}{verdict}", flush=True
    )


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]
