<?xml version="1.0" encoding="utf-16"?>
<!-- Written for the tests after the showplan schema, and not by a server. -->
<ShowPlanXML xmlns="http://schemas.microsoft.com/sqlserver/2004/07/showplan" Version="1.564">
<BatchSequence><Batch><Statements>
<StmtSimple StatementType="SELECT" StatementText="SELECT p.city FROM orders o JOIN people p ON p.id = o.person WHERE o.state = 'open' ORDER BY p.city DESC">
<QueryPlan CompileTime="3" DegreeOfParallelism="2">
<MissingIndexes><MissingIndexGroup Impact="80.5">
  <MissingIndex Database="[shop]" Schema="[dbo]" Table="[orders]">
    <ColumnGroup Usage="EQUALITY"><Column Name="[state]" ColumnId="3"/></ColumnGroup>
  </MissingIndex>
</MissingIndexGroup></MissingIndexes>
<QueryTimeStats CpuTime="210" ElapsedTime="130"/>
<RelOp NodeId="0" PhysicalOp="Sort" LogicalOp="Sort" EstimateRows="40" EstimatedTotalSubtreeCost="9">
  <Warnings><SpillToTempDb SpillLevel="1"/><SortSpillDetails WritesToTempDb="10"/></Warnings>
  <RunTimeInformation><RunTimeCountersPerThread Thread="0" ActualRows="50" ActualExecutions="1" ActualElapsedms="128"/></RunTimeInformation>
  <Sort Distinct="0">
    <OrderBy><OrderByColumn Ascending="0"><ColumnReference Table="[people]" Alias="[p]" Column="city"/></OrderByColumn></OrderBy>
    <RelOp NodeId="1" PhysicalOp="Nested Loops" LogicalOp="Inner Join" EstimateRows="40" EstimatedTotalSubtreeCost="8">
      <RunTimeInformation><RunTimeCountersPerThread Thread="0" ActualRows="50" ActualExecutions="1" ActualElapsedms="120"/></RunTimeInformation>
      <NestedLoops Optimized="0">
        <RelOp NodeId="2" PhysicalOp="Clustered Index Scan" LogicalOp="Clustered Index Scan" EstimateRows="40" EstimatedTotalSubtreeCost="6" TableCardinality="200000" Parallel="1">
          <RunTimeInformation>
            <RunTimeCountersPerThread Thread="0" ActualRows="0" ActualExecutions="0" ActualElapsedms="0"/>
            <RunTimeCountersPerThread Thread="1" ActualRows="20" ActualRowsRead="100000" ActualExecutions="1" ActualElapsedms="85" ActualLogicalReads="600"/>
            <RunTimeCountersPerThread Thread="2" ActualRows="30" ActualRowsRead="100000" ActualExecutions="1" ActualElapsedms="90" ActualLogicalReads="600"/>
          </RunTimeInformation>
          <IndexScan Ordered="0">
            <Object Database="[shop]" Schema="[dbo]" Table="[orders]" Index="[key]]s]" Alias="[o]"/>
            <Predicate><ScalarOperator ScalarString="[shop].[dbo].[orders].[state] as [o].[state]='open'"/></Predicate>
          </IndexScan>
        </RelOp>
        <RelOp NodeId="3" PhysicalOp="Index Seek" LogicalOp="Index Seek" EstimateRows="1" EstimateRebinds="39" EstimatedTotalSubtreeCost="1.5">
          <RunTimeInformation><RunTimeCountersPerThread Thread="0" ActualRows="50" ActualExecutions="50" ActualElapsedms="25" ActualLogicalReads="100"/></RunTimeInformation>
          <IndexScan Ordered="1">
            <Object Database="[shop]" Schema="[dbo]" Table="[people]" Index="[by_id]" Alias="[p]"/>
            <SeekPredicates><SeekPredicateNew><SeekKeys><Prefix ScanType="EQ">
              <RangeColumns><ColumnReference Table="[people]" Alias="[p]" Column="id"/></RangeColumns>
              <RangeExpressions><ScalarOperator ScalarString="[o].[person]"/></RangeExpressions>
            </Prefix></SeekKeys></SeekPredicateNew></SeekPredicates>
          </IndexScan>
        </RelOp>
      </NestedLoops>
    </RelOp>
  </Sort>
</RelOp>
</QueryPlan></StmtSimple>
</Statements></Batch></BatchSequence></ShowPlanXML>
