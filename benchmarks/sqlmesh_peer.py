"""Loads the dbt project in this folder with SQLMesh, and traces each column one model back."""

import logging
import os
from pathlib import Path

from sqlmesh import Context
from sqlmesh.core.config import DuckDBConnectionConfig
from sqlmesh.core.lineage import column_dependencies
from sqlmesh.dbt.loader import sqlmesh_config


def main() -> None:
    logging.disable()
    profiles = Path(os.environ.get("DBT_PROFILES_DIR", "."))
    config = sqlmesh_config(Path.cwd(), DuckDBConnectionConfig(), profiles_dir=profiles)
    context = Context(paths=Path.cwd(), config=config)
    traced = failed = 0
    for model in context.models.values():
        try:
            for column in (model.columns_to_types or {}) if model.is_sql else {}:
                column_dependencies(context, model.name, column)
                traced += 1
        except Exception:
            failed += 1
    print(f"{len(context.models)} models, {traced} columns traced, {failed} models failed")


if __name__ == "__main__":
    main()
