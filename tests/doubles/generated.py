"""A project with one `ground` dataset, `main`."""

from tests.doubles.sandbox import Sandbox

FACTS = ["Otters eat urchins.", "Herons nest in trees.", "Moss likes shade.", "Tides follow moons."]
SOURCE = " ".join(FACTS)
INVENTED = "Comets smell of almonds."


class Generated(Sandbox):
    """Edit `rows` or `main`, then `save()`."""

    def __init__(self, root, *rows):
        super().__init__(root)
        self.rows = [{"id": f"t{at}", "source": SOURCE} | row for at, row in enumerate(rows)]
        self.main = self.settings["datasets"]["main"] = {"job": "ground", "input": "texts.jsonl"}

    def save(self):
        self.write_rows("texts.jsonl", self.rows)
        return super().save()

    def ran(self):
        self.save().build()
        return self

    def units(self, *columns):
        rows = self.sql(f"SELECT {', '.join(columns)} FROM text_units ORDER BY text_id, position")
        return rows if len(columns) > 1 else [value for (value,) in rows]

    def served(self):
        rows = self.sql("SELECT trim(text) FROM served_units ORDER BY text_id, position")
        return [text for (text,) in rows]

    def review(self, unit, *decision):
        return self.json("review", "main", unit, *decision, "--reviewer", "editor")["units"][0]
