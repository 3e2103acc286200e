<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-duckdb">
    <comment>DuckDB database</comment>
    <glob pattern="*.duckdb"/>
    <magic><match type="string" offset="8" value="DUCK"/></magic>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Apache Parquet file</comment>
    <glob pattern="*.parquet"/>
    <magic><match type="string" offset="0" value="PAR1"/></magic>
  </mime-type>
</mime-info>
