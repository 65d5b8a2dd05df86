from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("nightly"):
    BashOperator(task_id="build", bash_command="dbt run -s orders")
