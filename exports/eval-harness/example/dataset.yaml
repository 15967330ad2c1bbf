schema_version: "eval-harness.dataset.v1"
name: "contracts.extraction"
samples:
  - id: "fernhill.pdf#tenant_name"
    input:
      doc: "fernhill.pdf"
      field: "tenant_name"
    expected_output: "\"Fernhill Müsli Ltd\""
    metadata:
      tags: ["tenant_name"]
      citations: ["1"]
      doc_type: "lease"
      document: "{\"carried\":{\"source\":\"invented\",\"slices\":{\"region\":\"north\"}}}"
  - id: "fernhill.pdf#rent"
    input:
      doc: "fernhill.pdf"
      field: "rent"
    expected_output: "2500.1"
    metadata:
      tags: ["rent"]
      citations: ["3"]
      doc_type: "lease"
  - id: "fernhill.pdf#deposit"
    input:
      doc: "fernhill.pdf"
      field: "deposit"
    expected_output: "{\"value\":5000}"
    metadata:
      tags: ["deposit"]
      doc_type: "lease"
  - id: "fernhill.pdf#guarantors"
    input:
      doc: "fernhill.pdf"
      field: "guarantors"
    expected_output: "null"
    metadata:
      tags: ["guarantors"]
      doc_type: "lease"
  - id: "fernhill.pdf#risks"
    input:
      doc: "fernhill.pdf"
      field: "risks"
    expected_output: "{\"LATE-FEE\":false,\"NO-BREAK\":\"red\"}"
    metadata:
      tags: ["risks"]
      doc_type: "lease"
  - id: "quayside.txt#rent"
    input:
      doc: "quayside.txt"
      field: "rent"
    expected_output: "0"
    metadata:
      tags: ["rent", "scan", "held-out"]
      doc_type: "lease"
      held_out: true
      document: "{\"tags\":[\"scan\"],\"notes\":[\"The first page is torn.\"]}"
