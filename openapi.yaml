openapi: 3.1.0
info:
  title: bernoulli
  version: 0.3.0
  summary: Estimates a probability from yes/no outcomes.
  description: |
    Maximum-likelihood estimates, confidence intervals, comparisons of groups, sample sizes, logistic regression and
    simulation. The service keeps no state and serves its manual at `/docs`.

    Any field but `samples`, `groups`, `data`, `probabilities` and `predict` may come in the query string, by GET or
    beside a body, but not in both. The request schemas give the plain spelling of each field; the manual lists the
    others that are read, such as a scalar boxed in an array.

    In a reply, an undefined value is `null`, and an infinite one is the string `"Infinity"` or `"-Infinity"`.
    Each reply has the header `X-Request-Id`, which repeats the request's own if it had one. Each route also answers
    HEAD, and OPTIONS for CORS.
servers:
  - url: .
    description: The server that this file came from.
security: []
tags:
  - {name: statistics, description: "Estimates, plans, likelihoods and simulations."}
  - {name: service, description: "Health, metrics and documents."}

paths:
  /fit:
    parameters:
      - $ref: "#/components/parameters/model"
      - $ref: "#/components/parameters/level"
      - $ref: "#/components/parameters/method"
      - $ref: "#/components/parameters/alternative"
      - $ref: "#/components/parameters/p0"
      - $ref: "#/components/parameters/prior"
      - $ref: "#/components/parameters/brief"
      - $ref: "#/components/parameters/pairs"
      - $ref: "#/components/parameters/baseline"
      - $ref: "#/components/parameters/paired"
      - $ref: "#/components/parameters/margin"
      - $ref: "#/components/parameters/compare"
      - $ref: "#/components/parameters/allocation"
      - $ref: "#/components/parameters/pretty"
    get:
      operationId: fitCounts
      tags: [statistics]
      summary: Estimate p, or compare pairs, from counts in the query string
      parameters:
        - {name: successes, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 8}
        - {name: trials, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 10}
      responses:
        "200": {$ref: "#/components/responses/Fit"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: fit
      tags: [statistics]
      summary: Estimate p, compare groups, or fit a logistic regression
      parameters:
        - $ref: "#/components/parameters/successes"
        - $ref: "#/components/parameters/trials"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/success"
        - $ref: "#/components/parameters/failure"
        - $ref: "#/components/parameters/na"
        - $ref: "#/components/parameters/missing"
        - $ref: "#/components/parameters/case"
        - $ref: "#/components/parameters/trials_column"
        - $ref: "#/components/parameters/frequency"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/header"
        - $ref: "#/components/parameters/delimiter"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/charset"
        - $ref: "#/components/parameters/skip"
        - $ref: "#/components/parameters/totals"
        - $ref: "#/components/parameters/records"
        - $ref: "#/components/parameters/group_by"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/reduce"
        - $ref: "#/components/parameters/pass_at"
        - $ref: "#/components/parameters/weight"
        - $ref: "#/components/parameters/strata"
        - $ref: "#/components/parameters/time"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/time_format"
        - $ref: "#/components/parameters/utc_offset"
        - $ref: "#/components/parameters/features"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/factors"
        - $ref: "#/components/parameters/reference"
        - $ref: "#/components/parameters/interactions"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/intercept"
        - $ref: "#/components/parameters/penalty"
        - $ref: "#/components/parameters/include"
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        description: >-
          JSON under any content type but those for tables. A body that is CSV, JSON Lines or an array of records
          stands for `data`, and the other fields go in the query string. JSON Lines has one whole record a line. CSV
          is refused where a row has too few or too many cells, a quote is never closed, text follows a closing quote in
          a cell in use, or such a cell is not in the `charset`. TSV is also refused where a quoted cell holds both a
          tab and a line end.
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/SampleFitRequest"
                - $ref: "#/components/schemas/GroupsFitRequest"
                - $ref: "#/components/schemas/GroupedTableFitRequest"
                - $ref: "#/components/schemas/PairsFitRequest"
                - $ref: "#/components/schemas/LogisticFitRequest"
                - $ref: "#/components/schemas/BareArray"
            examples:
              samples:
                summary: One sample
                value: {samples: [1, 1, 0, 1, 1, 1, 1, 0, 1, 1]}
              counts:
                summary: Counts
                value: {successes: 300, trials: 1000}
              test:
                summary: Counts, tested against a target
                value: {successes: 8, trials: 10, method: wilson, alternative: greater, p0: 0.5}
              groups:
                summary: An A/B test
                value: {groups: {A: {successes: 48, trials: 80}, B: {successes: 56, trials: 70}}}
              pairs:
                summary: Two models on the same questions
                value: {pairs: {both: 794, first_only: 150, second_only: 86, neither: 570}}
              table:
                summary: Groups from the rows of a table
                value:
                  outcome: won
                  group_by: arm
                  data: [{arm: A, won: 1}, {arm: B, won: 0}, {arm: A, won: 0}, {arm: B, won: 1}]
              posterior:
                summary: An A/B test with a prior and a planned split
                value:
                  groups: {A: {successes: 48, trials: 80}, B: {successes: 56, trials: 70}}
                  prior: {alpha: 1, beta: 1}
                  allocation: {A: 1, B: 1}
              clusters:
                summary: Two models, with five tries at each question
                value:
                  outcome: passed
                  trials_column: tries
                  group_by: model
                  cluster: question
                  pass_at: [1, 3]
                  data:
                    model: [old, old, old, new, new, new]
                    question: [q1, q2, q3, q1, q2, q3]
                    passed: [0, 2, 4, 1, 4, 5]
                    tries: [5, 5, 5, 5, 5, 5]
              strata:
                summary: Two arms, compared within sites
                value:
                  outcome: cured
                  trials_column: patients
                  group_by: arm
                  strata: site
                  data:
                    arm: [A, B, A, B]
                    site: [north, north, south, south]
                    cured: [18, 70, 30, 11]
                    patients: [20, 80, 80, 20]
              logistic:
                summary: A logistic regression with a prediction
                value:
                  model: logistic
                  data: {dose: [1, 2, 3, 4, 5, 6], cured: [0, 0, 1, 0, 1, 1]}
                  outcome: cured
                  predict: [{dose: 3.5}]
          text/csv:
            schema: {type: string}
            example: "clicked\n1\n0\n1\n"
          text/tab-separated-values:
            schema: {type: string}
            example: "clicked\n1\n0\n1\n"
          application/x-ndjson:
            schema: {type: string}
            example: "{\"clicked\": 1}\n{\"clicked\": 0}\n"
          application/jsonl:
            schema: {type: string}
            example: "{\"clicked\": 1}\n{\"clicked\": 0}\n"
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Files"}
      responses:
        "200": {$ref: "#/components/responses/Fit"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /plan:
    parameters:
      - $ref: "#/components/parameters/trials"
      - $ref: "#/components/parameters/power"
      - $ref: "#/components/parameters/half_width"
      - $ref: "#/components/parameters/p0"
      - $ref: "#/components/parameters/successes"
      - $ref: "#/components/parameters/margin"
      - $ref: "#/components/parameters/trials_ratio"
      - $ref: "#/components/parameters/discordant"
      - $ref: "#/components/parameters/design_effect"
      - $ref: "#/components/parameters/cluster_size"
      - $ref: "#/components/parameters/comparisons"
      - $ref: "#/components/parameters/level"
      - $ref: "#/components/parameters/method"
      - $ref: "#/components/parameters/alternative"
      - $ref: "#/components/parameters/pretty"
    get:
      operationId: planByQuery
      tags: [statistics]
      summary: Plan a study, with the fields in the query string
      parameters:
        - {name: p_baseline, in: query, schema: {$ref: "#/components/schemas/BaselineRate"}, example: 0.1}
        - {name: p, in: query, schema: {$ref: "#/components/schemas/Probability"}, example: 0.12}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: plan
      tags: [statistics]
      summary: Solve for the trials, the power or the rate that can be detected
      parameters:
        - $ref: "#/components/parameters/p_baseline"
        - $ref: "#/components/parameters/p"
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/GroupsPlanRequest"
                - $ref: "#/components/schemas/PairsPlanRequest"
                - $ref: "#/components/schemas/TargetPlanRequest"
                - $ref: "#/components/schemas/DemonstrationPlanRequest"
                - $ref: "#/components/schemas/PrecisionPlanRequest"
            examples:
              groups:
                summary: How many to tell 12% from 10%
                value: {p_baseline: 0.1, p: 0.12}
              pairs:
                summary: The power of 500 questions put to two models
                value: {p_baseline: 0.7, p: 0.75, discordant: 0.15, trials: 500}
              target:
                summary: How many to tell 60% from a target of 50%
                value: {p0: 0.5, p: 0.6}
              demonstration:
                summary: How many without a failure, to show a rate under 1%
                value: {p0: 0.01, successes: 0, alternative: less}
              precision:
                summary: How many for three points either way
                value: {half_width: 0.03}
      responses:
        "200": {$ref: "#/components/responses/Plan"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /loglik:
    parameters:
      - {name: p, in: query, explode: false, schema: {$ref: "#/components/schemas/Probabilities"}}
      - $ref: "#/components/parameters/grid"
      - $ref: "#/components/parameters/model"
      - $ref: "#/components/parameters/pretty"
    get:
      operationId: loglikCounts
      tags: [statistics]
      summary: Evaluate the likelihood of counts in the query string
      parameters:
        - {name: successes, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 8}
        - {name: trials, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 10}
      responses:
        "200": {$ref: "#/components/responses/Loglik"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: loglik
      tags: [statistics]
      summary: Evaluate the likelihood at values of p, at predicted probabilities, or at coefficients
      parameters:
        - $ref: "#/components/parameters/successes"
        - $ref: "#/components/parameters/trials"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/success"
        - $ref: "#/components/parameters/failure"
        - $ref: "#/components/parameters/na"
        - $ref: "#/components/parameters/missing"
        - $ref: "#/components/parameters/case"
        - $ref: "#/components/parameters/trials_column"
        - $ref: "#/components/parameters/frequency"
        - $ref: "#/components/parameters/where"
        - $ref: "#/components/parameters/header"
        - $ref: "#/components/parameters/delimiter"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/charset"
        - $ref: "#/components/parameters/skip"
        - $ref: "#/components/parameters/totals"
        - $ref: "#/components/parameters/records"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/reduce"
        - $ref: "#/components/parameters/pass_at"
        - $ref: "#/components/parameters/weight"
        - $ref: "#/components/parameters/features"
        - $ref: "#/components/parameters/exclude"
        - $ref: "#/components/parameters/factors"
        - $ref: "#/components/parameters/reference"
        - $ref: "#/components/parameters/interactions"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/intercept"
        - $ref: "#/components/parameters/coefficients"
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        description: >-
          JSON under any content type but those for tables. A body that is CSV, JSON Lines or an array of records
          stands for `data`, and the other fields go in the query string.
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/CurveRequest"
                - $ref: "#/components/schemas/ScoresRequest"
                - $ref: "#/components/schemas/LogisticPointRequest"
                - $ref: "#/components/schemas/BareArray"
            examples:
              points:
                summary: At two values of p
                value: {successes: 8, trials: 10, p: [0.5, 0.8]}
              grid:
                summary: On a grid
                value: {samples: [1, 0, 1], grid: {from: 0, to: 1, points: 11}}
              probabilities:
                summary: The log-loss of predictions
                value: {samples: [1, 0, 1], probabilities: [0.9, 0.2, 0.6]}
              coefficients:
                summary: A logistic model at given coefficients
                value:
                  model: logistic
                  data: {dose: [1, 2, 3, 4], cured: [0, 1, 0, 1]}
                  outcome: cured
                  coefficients: [-1, 0.5]
          text/csv:
            schema: {type: string}
            example: "clicked\n1\n0\n1\n"
          text/tab-separated-values:
            schema: {type: string}
            example: "clicked\n1\n0\n1\n"
          application/x-ndjson:
            schema: {type: string}
            example: "{\"clicked\": 1}\n{\"clicked\": 0}\n"
          application/jsonl:
            schema: {type: string}
            example: "{\"clicked\": 1}\n{\"clicked\": 0}\n"
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Files"}
      responses:
        "200": {$ref: "#/components/responses/Loglik"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /simulate:
    parameters:
      - $ref: "#/components/parameters/replicates"
      - $ref: "#/components/parameters/seed"
      - $ref: "#/components/parameters/level"
      - $ref: "#/components/parameters/method"
      - $ref: "#/components/parameters/include"
      - $ref: "#/components/parameters/pretty"
    get:
      operationId: simulateByQuery
      tags: [statistics]
      summary: Simulate, with the fields in the query string
      parameters:
        - {name: p, in: query, schema: {$ref: "#/components/schemas/Probability"}, example: 0.8}
        - {name: trials, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 10}
      responses:
        "200": {$ref: "#/components/responses/Simulation"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: simulate
      tags: [statistics]
      summary: Draw many samples at a known p, and estimate p from each
      parameters:
        - $ref: "#/components/parameters/p"
        - $ref: "#/components/parameters/trials"
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SimulationRequest"}
            examples:
              summary:
                summary: Ten thousand samples of ten trials
                value: {p: 0.8, trials: 10, seed: 1}
              estimates:
                summary: Twenty samples, with each estimate
                value: {p: 0.8, trials: 10, replicates: 20, seed: 1, include: [estimates]}
      responses:
        "200": {$ref: "#/components/responses/Simulation"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /columns:
    post:
      operationId: describeColumns
      tags: [statistics]
      summary: List a table's columns, with their kinds and their commonest labels
      parameters:
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/na"
        - $ref: "#/components/parameters/missing"
        - $ref: "#/components/parameters/case"
        - $ref: "#/components/parameters/header"
        - $ref: "#/components/parameters/delimiter"
        - $ref: "#/components/parameters/decimal"
        - $ref: "#/components/parameters/charset"
        - $ref: "#/components/parameters/skip"
        - $ref: "#/components/parameters/totals"
        - $ref: "#/components/parameters/records"
        - $ref: "#/components/parameters/time_format"
        - $ref: "#/components/parameters/pretty"
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        description: Any table that `/fit` takes.
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/ColumnsRequest"
                - $ref: "#/components/schemas/Rows"
            examples:
              records:
                summary: Records
                value: {data: [{plan: pro, churned: true}, {plan: basic, churned: false}]}
          text/csv:
            schema: {type: string}
            example: "plan,churned\npro,yes\nbasic,no\n"
          text/tab-separated-values:
            schema: {type: string}
          application/x-ndjson:
            schema: {type: string}
          application/jsonl:
            schema: {type: string}
          multipart/form-data:
            schema: {$ref: "#/components/schemas/Files"}
      responses:
        "200": {$ref: "#/components/responses/TableColumns"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /healthz:
    get:
      operationId: health
      tags: [service]
      summary: Whether the server wants requests
      responses:
        "200":
          description: It does.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /metrics:
    get:
      operationId: metrics
      tags: [service]
      summary: Metrics for Prometheus
      responses:
        "200":
          description: The text exposition format.
          content:
            text/plain:
              schema: {type: string}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /openapi.yaml:
    get:
      operationId: openapi
      tags: [service]
      summary: This file
      responses:
        "200":
          description: The description of the API.
          content:
            application/yaml:
              schema: {type: string}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /docs:
    get:
      operationId: manual
      tags: [service]
      summary: The manual
      responses:
        "200": {$ref: "#/components/responses/Page"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /:
    get:
      operationId: page
      tags: [service]
      summary: A page that plots estimates, plans, simulations, comparisons and regressions
      responses:
        "200": {$ref: "#/components/responses/Page"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

components:
  # No parameter has a `default`, and only those of a GET have an `example`. Tools send both, and a field that is in the
  # query string and in the body is refused.
  parameters:
    successes: {name: successes, in: query, schema: {$ref: "#/components/schemas/Count"}}
    trials: {name: trials, in: query, schema: {$ref: "#/components/schemas/Count"}}
    p: {name: p, in: query, schema: {$ref: "#/components/schemas/Probability"}}
    model:
      name: model
      in: query
      description: "`bernoulli` unless given."
      schema: {type: string, enum: [bernoulli, logistic]}
    level:
      name: level
      in: query
      description: The confidence level, 0.95 unless given.
      schema: {$ref: "#/components/schemas/Fraction"}
    method:
      name: method
      in: query
      description: "How the interval is made: `exact` unless given, or `wald` in a regression."
      schema: {$ref: "#/components/schemas/MethodName"}
    alternative:
      name: alternative
      in: query
      description: "`two-sided` unless given."
      schema: {type: string, enum: [two-sided, less, greater]}
    p0: {name: p0, in: query, schema: {$ref: "#/components/schemas/NullHypothesis"}}
    prior:
      name: prior
      in: query
      description: The shapes `alpha` and `beta` of a beta prior, in that order; or for groups `hierarchical`.
      explode: false
      schema:
        oneOf: [{type: array, items: {type: number}, minItems: 2, maxItems: 2}, {type: string, const: hierarchical}]
    brief:
      name: brief
      in: query
      description: Whether a sample has only its counts, `p_hat`, `interval` and what a field asked for.
      schema: {type: boolean}
    baseline: {name: baseline, in: query, schema: {$ref: "#/components/schemas/Baseline"}}
    paired:
      name: paired
      in: query
      description: Whether the groups are outcomes of the same items, in the same order.
      schema: {type: boolean}
    pairs:
      name: pairs
      in: query
      description: The counts `both`, `first_only`, `second_only` and `neither`, in that order.
      explode: false
      schema: {type: array, items: {$ref: "#/components/schemas/Count"}, minItems: 4, maxItems: 4}
    margin:
      name: margin
      in: query
      description: The difference to test against, 0 unless given.
      schema: {type: number}
    compare:
      name: compare
      in: query
      description: "`all` compares every pair of groups, and `rest` each group with all the others."
      schema: {type: string, enum: [baseline, all, rest]}
    allocation:
      name: allocation
      in: query
      description: Each group's planned share, as `group:share`.
      schema: {$ref: "#/components/schemas/Texts"}
    outcome: {name: outcome, in: query, schema: {$ref: "#/components/schemas/OutcomeColumn"}}
    success:
      name: success
      in: query
      description: The labels that count as 1.
      schema: {$ref: "#/components/schemas/Texts"}
    failure:
      name: failure
      in: query
      description: The labels that count as 0, or `*` for all others.
      schema: {$ref: "#/components/schemas/Texts"}
    na:
      name: na
      in: query
      description: >-
        The texts that mean a missing value, in place of the usual ones. For none, name a text that does not occur.
      schema: {$ref: "#/components/schemas/Texts"}
    missing: {name: missing, in: query, schema: {$ref: "#/components/schemas/MissingOutcomes"}}
    case: {name: case, in: query, schema: {$ref: "#/components/schemas/LetterCase"}}
    trials_column: {name: trials_column, in: query, schema: {$ref: "#/components/schemas/TrialsColumn"}}
    frequency: {name: frequency, in: query, schema: {$ref: "#/components/schemas/FrequencyColumn"}}
    group_by:
      name: group_by
      in: query
      description: The columns that name each row's group. `_row` makes each row a group.
      schema: {$ref: "#/components/schemas/Texts"}
    where:
      name: where
      in: query
      description: The rows to use, as `column:label`. Name a column again for a further label.
      schema: {$ref: "#/components/schemas/Texts"}
    header:
      name: header
      in: query
      description: >-
        Whether the first row of a CSV body names the columns. Needed only where that row could be either. It overrides
        the type's parameter.
      schema: {type: boolean}
    delimiter: {name: delimiter, in: query, schema: {$ref: "#/components/schemas/Delimiter"}}
    decimal: {name: decimal, in: query, schema: {$ref: "#/components/schemas/DecimalMark"}}
    charset:
      name: charset
      in: query
      description: The character set of CSV or JSON Lines, by any name that iconv knows. UTF-8 unless given.
      schema: {type: string}
    records:
      name: records
      in: query
      description: >-
        The path to the rows inside a JSON body, such as `run.tests`, or `.` for the body itself. Other members are
        passed over. An object of records gives each the column `_key`.
      schema: {type: string}
    skip:
      name: skip
      in: query
      description: Lines of CSV or JSON Lines to pass over, counted from 1.
      explode: false
      schema: {type: array, items: {$ref: "#/components/schemas/Count"}}
    totals: {name: totals, in: query, schema: {$ref: "#/components/schemas/Totals"}}
    cluster:
      name: cluster
      in: query
      description: The columns that together name each row's unit, or `_row`.
      schema: {$ref: "#/components/schemas/Texts"}
    reduce: {name: reduce, in: query, schema: {$ref: "#/components/schemas/Reduce"}}
    pass_at: {name: pass_at, in: query, explode: false, schema: {$ref: "#/components/schemas/Tries"}}
    weight: {name: weight, in: query, schema: {$ref: "#/components/schemas/WeightColumn"}}
    strata:
      name: strata
      in: query
      description: The columns within whose labels groups are compared.
      schema: {$ref: "#/components/schemas/Texts"}
    time: {name: time, in: query, schema: {$ref: "#/components/schemas/TimeColumn"}}
    period: {name: period, in: query, schema: {$ref: "#/components/schemas/PeriodUnit"}}
    time_format: {name: time_format, in: query, schema: {$ref: "#/components/schemas/TimeFormat"}}
    utc_offset: {name: utc_offset, in: query, schema: {$ref: "#/components/schemas/UtcOffset"}}
    features: {name: features, in: query, schema: {$ref: "#/components/schemas/Features"}}
    exclude: {name: exclude, in: query, schema: {$ref: "#/components/schemas/Exclude"}}
    factors: {name: factors, in: query, schema: {$ref: "#/components/schemas/Factors"}}
    reference:
      name: reference
      in: query
      description: Each factor's reference level, as `factor:level`.
      schema: {$ref: "#/components/schemas/Texts"}
    interactions: {name: interactions, in: query, schema: {$ref: "#/components/schemas/Interactions"}}
    offset: {name: offset, in: query, schema: {$ref: "#/components/schemas/OffsetColumn"}}
    intercept:
      name: intercept
      in: query
      description: "`false` leaves out the term `intercept`."
      schema: {type: boolean}
    penalty:
      name: penalty
      in: query
      description: "`firth` gives finite estimates under separation."
      schema: {type: string, enum: [none, firth]}
    coefficients: {name: coefficients, in: query, explode: false, schema: {$ref: "#/components/schemas/TermValues"}}
    grid:
      name: grid
      in: query
      description: "`from`, `to` and `points`, in that order."
      explode: false
      schema: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
    replicates:
      name: replicates
      in: query
      description: How many samples to draw, 10,000 unless given.
      schema: {$ref: "#/components/schemas/Count"}
    seed: {name: seed, in: query, schema: {$ref: "#/components/schemas/Seed"}}
    include: {name: include, in: query, explode: false, schema: {$ref: "#/components/schemas/Include"}}
    half_width: {name: half_width, in: query, schema: {$ref: "#/components/schemas/HalfWidth"}}
    power: {name: power, in: query, schema: {$ref: "#/components/schemas/Power"}}
    p_baseline: {name: p_baseline, in: query, schema: {$ref: "#/components/schemas/BaselineRate"}}
    trials_ratio:
      name: trials_ratio
      in: query
      description: The group's trials over the baseline's, 1 unless given.
      schema: {type: number}
    discordant: {name: discordant, in: query, schema: {$ref: "#/components/schemas/Discordant"}}
    design_effect:
      name: design_effect
      in: query
      description: Multiplies the trials, for clusters. 1 unless given.
      schema: {type: number}
    cluster_size: {name: cluster_size, in: query, schema: {$ref: "#/components/schemas/ClusterSize"}}
    comparisons:
      name: comparisons
      in: query
      description: Divides 1 - `level`, for several comparisons. 1 unless given.
      schema: {$ref: "#/components/schemas/Count"}
    pretty:
      name: pretty
      in: query
      description: Whether to indent the reply.
      schema: {type: boolean}
    Content-Encoding:
      name: Content-Encoding
      in: header
      description: How the body is compressed. Its limit applies to the inflated size.
      schema: {type: string, enum: [gzip, identity]}

  responses:
    Fit:
      description: The fit of one sample (it has `p_hat`), of groups (`groups`), or of a regression (`coefficients`).
      content:
        application/json:
          schema:
            oneOf:
              - $ref: "#/components/schemas/SampleFit"
              - $ref: "#/components/schemas/GroupsFit"
              - $ref: "#/components/schemas/LogisticFit"
          examples:
            counts:
              summary: 300 successes in 1,000 trials
              value:
                model: bernoulli
                level: 0.95
                alternative: two-sided
                trials: 1000
                successes: 300
                missing: 0
                p_hat: 0.3
                std_error: 0.014491
                log_likelihood: -610.86
                wald: {lower: 0.2716, upper: 0.3284, clipped: false, coverage: 0.95038}
                interval: {method: exact, lower: 0.27172, upper: 0.32946}
                diagnostics:
                  score: 0
                  second_derivative: -4761.9
                  information: 4761.9
                  variance: 0.21
                  cross_entropy: 0.61086
                  boundary: false
                  runs: null
                  drift: null
                warnings: []
    Plan:
      description: The study, with what was left out solved for.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Plan"}
    Loglik:
      description: The likelihood at values of p (it has `points`), at coefficients (`hessian`), or of predictions.
      content:
        application/json:
          schema:
            oneOf:
              - $ref: "#/components/schemas/Curve"
              - $ref: "#/components/schemas/Scores"
              - $ref: "#/components/schemas/LogisticPoint"
    Simulation:
      description: The estimates, summarised beside what theory gives.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Simulation"}
    Page:
      description: An HTML page that loads nothing from another host.
      content:
        text/html:
          schema: {type: string}
    TableColumns:
      description: What the table holds.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/TableColumns"}
    Refused:
      description: The request is at fault. `code` says how, and `detail` what would be right.
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
          example:
            type: /docs#invalid_value
            title: Invalid value
            status: 422
            code: invalid_value
            detail: samples[2] is 2; a sample is 0 or 1.
            pointer: /samples/2
    Busy:
      description: The server is out of memory or workers for now, or is shutting down. The code is `busy`.
      headers:
        Retry-After:
          description: Seconds to wait before sending the request again.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}

  schemas:
    # ---- Values ----

    Count: {type: integer, format: int64, minimum: 0, maximum: 9007199254740991}
    Probability: {type: number, minimum: 0, maximum: 1}
    Fraction: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
    Texts: {type: array, items: {type: string}}
    Infinity:
      description: JSON has no infinite number. JavaScript's `Number`, Python's `float` and R's `as.numeric` read these.
      type: string
      enum: [Infinity, -Infinity]
    ExtendedNumber:
      description: A number that may be infinite.
      oneOf: [{type: number}, {$ref: "#/components/schemas/Infinity"}]
    MaybeNumber:
      description: A number that may be infinite or undefined.
      oneOf: [{type: [number, "null"]}, {$ref: "#/components/schemas/Infinity"}]
    LogProbability:
      description: A natural logarithm, which keeps its digits where the probability itself is too small for a double.
      oneOf: [{type: number, maximum: 0}, {$ref: "#/components/schemas/Infinity"}]
    MaybeProbability: {type: [number, "null"], minimum: 0, maximum: 1}

    # ---- Fields of requests ----

    Outcome:
      description: |
        0 or 1, `true` or `false`, or one of the strings "0", "1", "true", "false", "t", "f", "yes" and "no" in any
        letter case. `null`, "" and markers such as "NA" are missing.
      type: [number, boolean, string, "null"]
    Samples:
      description: >-
        Outcomes in the order in which they were seen. An object keyed by row number may stand for the array; its order
        is unknown unless the keys ascend.
      type: array
      items: {$ref: "#/components/schemas/Outcome"}
    Counts:
      type: object
      additionalProperties: false
      required: [successes, trials]
      properties:
        successes: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
    Groups:
      description: Samples by name.
      type: object
      maxProperties: 100000
      additionalProperties:
        oneOf: [{$ref: "#/components/schemas/Samples"}, {$ref: "#/components/schemas/Counts"}]
    Cell: {type: [number, boolean, string, "null"]}
    Record:
      description: One row. A name such as `scores.match` is a path into nested records.
      type: object
      additionalProperties: true
    NumberedCells:
      description: A column, keyed by row number. All such columns need the same numbers, in the same order.
      type: object
      additionalProperties: {$ref: "#/components/schemas/Cell"}
    Cells: {type: array, items: {$ref: "#/components/schemas/Cell"}}
    Columns:
      type: object
      additionalProperties:
        anyOf: [{$ref: "#/components/schemas/Cells"}, {$ref: "#/components/schemas/NumberedCells"}]
    Rows:
      description: Records, or the rows of a matrix, whose columns are named x1, x2 and so on.
      type: array
      items:
        anyOf: [{$ref: "#/components/schemas/Record"}, {$ref: "#/components/schemas/Cells"}]
    Table:
      description: >-
        A row with a missing value in a column that is in use is left out. Other columns need only be valid JSON. A
        number is a label by its value, so 2.0 is "2".
      anyOf: [{$ref: "#/components/schemas/Rows"}, {$ref: "#/components/schemas/Columns"}]
    BareArray:
      description: "`samples`, or the records of `data`, as the whole body."
      type: array
      items:
        anyOf: [{$ref: "#/components/schemas/Outcome"}, {$ref: "#/components/schemas/Record"}]
    Level:
      description: The confidence level. Above 0.5 for a one-sided interval.
      type: number
      exclusiveMinimum: 0
      exclusiveMaximum: 1
      default: 0.95
    Method:
      description: How the interval is made. `exact` is Clopper-Pearson; only `anytime` allows repeated looks.
      type: string
      enum: [exact, wilson, wilson-cc, jeffreys, agresti-coull, mid-p, likelihood, wald, anytime]
      default: exact
    MethodName:
      type: string
      enum: [exact, wilson, wilson-cc, jeffreys, agresti-coull, mid-p, likelihood, wald, anytime]
    RegressionMethod:
      description: "`likelihood` gives profile intervals and likelihood-ratio tests. The default with `firth`."
      type: string
      enum: [likelihood, wald]
    Alternative:
      description: "`less` gives an upper bound, and `greater` a lower bound."
      type: string
      enum: [two-sided, less, greater]
      default: two-sided
    NullHypothesis: {description: A value of p to test., type: number, minimum: 0, maximum: 1}
    Baseline:
      description: >-
        The group that the others are compared with. Of two groups, the first unless given; from a table, the first by
        name. A one-sided comparison must name it.
      type: string
    Paired:
      description: Whether the arrays of `groups` are outcomes of the same items, in the same order.
      type: boolean
      default: false
    Pairs:
      description: >-
        Paired outcomes, counted by which of the two succeeded. As a field, its groups are named `first` and `second`,
        and the first is the baseline.
      type: object
      additionalProperties: false
      required: [both, first_only, second_only, neither]
      properties:
        both: {$ref: "#/components/schemas/Count"}
        first_only: {$ref: "#/components/schemas/Count"}
        second_only: {$ref: "#/components/schemas/Count"}
        neither: {$ref: "#/components/schemas/Count"}
    Prior:
      description: The shapes of a beta prior. With it the reply has `posterior`.
      type: object
      additionalProperties: false
      required: [alpha, beta]
      properties:
        alpha: {type: number, minimum: 1.0e-12, maximum: 1.0e+15}
        beta: {type: number, minimum: 1.0e-12, maximum: 1.0e+15}
    GroupsPrior:
      description: "`hierarchical` learns the prior from all the groups, and the reply then has `population` too."
      oneOf: [{$ref: "#/components/schemas/Prior"}, {type: string, const: hierarchical}]
    Brief:
      description: >-
        Leaves out each sample's `std_error`, `log_likelihood`, `wald` and `diagnostics`, and their warnings unless
        `method` is `wald`.
      type: boolean
      default: false
    Margin:
      description: The difference, group minus baseline, to test against.
      type: number
      exclusiveMinimum: -1
      exclusiveMaximum: 1
      default: 0
    Compare:
      description: >-
        `all` compares every pair of up to 200 groups, each later one with each earlier one; from a table they go by
        name, or by value if they are numbers. `rest` compares each group with all the others together.
      type: string
      enum: [baseline, all, rest]
      default: baseline
    Allocation:
      description: >-
        Each group's planned share, in any units. The reply tests the groups' sizes against it. A group with no rows
        in a table counts as 0.
      type: object
      additionalProperties: {type: number}
    OutcomeColumn: {description: The column of outcomes. A table of one column needs none., type: string}
    Label: {type: [string, number, boolean]}
    Labels:
      description: One label, or several.
      anyOf: [{$ref: "#/components/schemas/Label"}, {type: array, items: {$ref: "#/components/schemas/Label"}}]
    ColumnNames:
      description: One column, or several.
      anyOf: [{type: string}, {$ref: "#/components/schemas/Texts"}]
    Where:
      description: For some columns, the labels of the rows to use.
      type: object
      additionalProperties: {$ref: "#/components/schemas/Labels"}
    TrialsColumn: {description: "A column of trials, of which `outcome` counts the successes.", type: string}
    FrequencyColumn: {description: A column that says how many times each row occurred., type: string}
    Delimiter:
      description: >-
        What separates the cells of CSV. One of the first three is guessed unless given. `space` is any run of spaces.
      type: string
      enum: [comma, semicolon, tab, bar, space]
    DecimalMark: {description: Of numbers in text. Guessed unless given., type: string, enum: [point, comma]}
    ClusterColumns:
      description: >-
        The columns that together name each row's unit, such as a user. `_row` makes each row a unit. In a regression,
        each level and each combination of levels in an interaction must lie in two units or more. A column of numbers
        that takes only two values counts as two levels.
      anyOf: [{type: string}, {$ref: "#/components/schemas/Texts"}]
    MissingOutcomes:
      description: Whether a row with no outcome is left out, which is the default, or counts as 0.
      type: string
      enum: [drop, failure]
    LetterCase:
      description: Whether labels that differ only by case are one, which is the default.
      type: string
      enum: [fold, exact]
    Totals:
      description: "`false` says that no row of the table is a total."
      type: boolean
    Reduce:
      description: Counts each cluster as one trial, a success if any or all of its trials are.
      type: string
      enum: [any, all]
    Tries:
      description: Each k for which to estimate the chance that one of a cluster's k tries succeeds.
      type: array
      items: {type: integer, minimum: 1}
      maxItems: 100
    TimeColumn: {description: "A column of dates or timestamps, or of plain numbers that are each a period.", type: string}
    PeriodUnit:
      description: The length of a period; a day unless given. A week starts on Monday.
      type: string
      enum: [minute, hour, day, week, month, year]
    TimeFormat:
      description: A format of strptime, or `seconds`, `milliseconds` or `microseconds` since 1970. Usual ones need none.
      type: string
    UtcOffset:
      description: Where periods begin for times with a zone or since 1970, such as `-08:00`. UTC unless given.
      type: string
    WeightColumn: {description: A column of sampling weights., type: string}
    Features:
      description: The columns that explain the outcome; unless given, all with no other role. One of text is a factor.
      type: array
      items: {type: string}
    Exclude:
      description: Columns to leave out of the default features. One that `features` names is refused.
      type: array
      items: {type: string}
    Factors:
      description: >-
        Columns to take as categories. Text needs this only where it looks like identifiers or dates, with a level for
        nearly every row or 100 levels of under four trials, or where numbers outnumber the words in it.
      type: array
      items: {type: string}
    Reference:
      description: For some factors, the level that the others are compared with.
      type: object
      additionalProperties: {$ref: "#/components/schemas/Label"}
    Interactions: {description: "Products of features, such as `age:smoke`.", type: array, items: {type: string}}
    OffsetColumn: {description: A column that is added to the log odds., type: string}
    Intercept: {description: Whether the model has the term `intercept`., type: boolean, default: true}
    Penalty:
      description: "`firth` gives finite estimates under separation, with profile intervals."
      type: string
      enum: [none, firth]
      default: none
    TermValues:
      description: One coefficient a term, in the order that /fit gives them.
      type: array
      items: {type: number}
      maxItems: 500
    Probabilities: {type: array, items: {$ref: "#/components/schemas/Probability"}, maxItems: 100000}
    Grid:
      description: Evenly spaced values of p, with both ends.
      type: object
      additionalProperties: false
      required: [from, to, points]
      properties:
        from: {$ref: "#/components/schemas/Probability"}
        to: {$ref: "#/components/schemas/Probability"}
        points: {type: integer, minimum: 1, maximum: 100000}
    Replicates:
      description: How many samples to draw.
      type: integer
      format: int64
      minimum: 1
      maximum: 1000000000000
      default: 10000
    Seed:
      description: The same request and seed give the same reply. Drawn at random unless given.
      type: integer
      format: int64
      minimum: 0
      maximum: 9007199254740991
    Include:
      description: What to add. `estimates` and `samples` are for /simulate, and `effects` for a regression.
      type: array
      items: {type: string, enum: [estimates, samples, effects]}
    HalfWidth:
      description: The expected half-width of the interval.
      type: number
      exclusiveMinimum: 0
      exclusiveMaximum: 1
    Power:
      description: The chance that the study succeeds. 0.8 unless it is given or solved for.
      type: number
      exclusiveMinimum: 0
      exclusiveMaximum: 1
    BaselineRate: {description: The baseline's true rate., type: number, minimum: 0, maximum: 1}
    TrialsRatio:
      description: The group's trials over the baseline's.
      type: number
      minimum: 1.0e-6
      maximum: 1000000
      default: 1
    Discordant: {description: The share of pairs whose two outcomes differ., type: number, minimum: 0, maximum: 1}
    ClusterSize:
      description: The mean trials of a unit. The plan then allows for the degrees of freedom, in whole units.
      type: number
      minimum: 1
      maximum: 1000000000
    DesignEffect:
      description: Multiplies the trials. Take it from `clusters.design_effect` in a fit of earlier data.
      type: number
      minimum: 1
      maximum: 1000000000
      default: 1
    ComparisonCount: {description: Divides 1 - `level`., type: integer, minimum: 1, default: 1}
    Pretty: {description: Whether to indent the reply., type: boolean, default: false}

    # ---- Requests ----

    Files:
      description: >-
        Several files as one table, with the column `_file`. A part may have any name, but where `_file` is in use, two
        parts may share a file name only if they share their own name too. Its format is its type, or else its
        extension, which is `.csv`, `.tsv`, `.json`, `.jsonl` or `.ndjson`, with or without `.gz`.
      type: object
      properties:
        file: {type: array, items: {type: string, format: binary}}
    ColumnsRequest:
      type: object
      additionalProperties: false
      required: [data]
      properties:
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        na: {$ref: "#/components/schemas/Labels"}
        missing: {$ref: "#/components/schemas/MissingOutcomes"}
        case: {$ref: "#/components/schemas/LetterCase"}
        totals: {$ref: "#/components/schemas/Totals"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        time_format: {$ref: "#/components/schemas/TimeFormat"}
        data: {$ref: "#/components/schemas/Table"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    SampleFitRequest:
      description: One sample, as `samples`, as `successes` and `trials`, or as a column of `data`.
      type: object
      additionalProperties: false
      properties:
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        prior: {$ref: "#/components/schemas/Prior"}
        brief: {$ref: "#/components/schemas/Brief"}
        successes: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/Labels"}
        failure: {$ref: "#/components/schemas/Labels"}
        na: {$ref: "#/components/schemas/Labels"}
        missing: {$ref: "#/components/schemas/MissingOutcomes"}
        case: {$ref: "#/components/schemas/LetterCase"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        frequency: {$ref: "#/components/schemas/FrequencyColumn"}
        where: {$ref: "#/components/schemas/Where"}
        totals: {$ref: "#/components/schemas/Totals"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        time: {$ref: "#/components/schemas/TimeColumn"}
        period: {$ref: "#/components/schemas/PeriodUnit"}
        time_format: {$ref: "#/components/schemas/TimeFormat"}
        utc_offset: {$ref: "#/components/schemas/UtcOffset"}
        cluster: {$ref: "#/components/schemas/ClusterColumns"}
        reduce: {$ref: "#/components/schemas/Reduce"}
        pass_at: {$ref: "#/components/schemas/Tries"}
        weight: {$ref: "#/components/schemas/WeightColumn"}
        samples: {$ref: "#/components/schemas/Samples"}
        data: {$ref: "#/components/schemas/Table"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    GroupsFitRequest:
      description: Several samples, by name.
      type: object
      additionalProperties: false
      required: [groups]
      properties:
        baseline: {$ref: "#/components/schemas/Baseline"}
        paired: {$ref: "#/components/schemas/Paired"}
        margin: {$ref: "#/components/schemas/Margin"}
        compare: {$ref: "#/components/schemas/Compare"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        prior: {$ref: "#/components/schemas/GroupsPrior"}
        brief: {$ref: "#/components/schemas/Brief"}
        groups: {$ref: "#/components/schemas/Groups"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    GroupedTableFitRequest:
      description: Several samples, as the rows of a table.
      type: object
      additionalProperties: false
      required: [data, group_by]
      properties:
        baseline: {$ref: "#/components/schemas/Baseline"}
        paired: {$ref: "#/components/schemas/Paired"}
        margin: {$ref: "#/components/schemas/Margin"}
        compare: {$ref: "#/components/schemas/Compare"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        prior: {$ref: "#/components/schemas/GroupsPrior"}
        brief: {$ref: "#/components/schemas/Brief"}
        group_by: {$ref: "#/components/schemas/ColumnNames"}
        strata: {$ref: "#/components/schemas/ColumnNames"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/Labels"}
        failure: {$ref: "#/components/schemas/Labels"}
        na: {$ref: "#/components/schemas/Labels"}
        missing: {$ref: "#/components/schemas/MissingOutcomes"}
        case: {$ref: "#/components/schemas/LetterCase"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        frequency: {$ref: "#/components/schemas/FrequencyColumn"}
        where: {$ref: "#/components/schemas/Where"}
        totals: {$ref: "#/components/schemas/Totals"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        time: {$ref: "#/components/schemas/TimeColumn"}
        period: {$ref: "#/components/schemas/PeriodUnit"}
        time_format: {$ref: "#/components/schemas/TimeFormat"}
        utc_offset: {$ref: "#/components/schemas/UtcOffset"}
        cluster: {$ref: "#/components/schemas/ClusterColumns"}
        reduce: {$ref: "#/components/schemas/Reduce"}
        pass_at: {$ref: "#/components/schemas/Tries"}
        weight: {$ref: "#/components/schemas/WeightColumn"}
        samples: {$ref: "#/components/schemas/Samples"}
        data: {$ref: "#/components/schemas/Table"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    PairsFitRequest:
      description: Two paired samples, as counts. The groups are named `first` and `second`.
      type: object
      additionalProperties: false
      required: [pairs]
      properties:
        baseline: {$ref: "#/components/schemas/Baseline"}
        paired: {$ref: "#/components/schemas/Paired"}
        margin: {$ref: "#/components/schemas/Margin"}
        compare: {$ref: "#/components/schemas/Compare"}
        allocation: {$ref: "#/components/schemas/Allocation"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        prior: {$ref: "#/components/schemas/Prior"}
        brief: {$ref: "#/components/schemas/Brief"}
        pairs: {$ref: "#/components/schemas/Pairs"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    LogisticFitRequest:
      description: A regression. Its outcomes are the column `outcome` of `data`, or `samples` beside it.
      type: object
      additionalProperties: false
      required: [model, data]
      properties:
        model: {type: string, const: logistic}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/RegressionMethod"}
        penalty: {$ref: "#/components/schemas/Penalty"}
        include: {$ref: "#/components/schemas/Include"}
        features: {$ref: "#/components/schemas/Features"}
        exclude: {$ref: "#/components/schemas/Exclude"}
        factors: {$ref: "#/components/schemas/Factors"}
        reference: {$ref: "#/components/schemas/Reference"}
        interactions: {$ref: "#/components/schemas/Interactions"}
        offset: {$ref: "#/components/schemas/OffsetColumn"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/Labels"}
        failure: {$ref: "#/components/schemas/Labels"}
        na: {$ref: "#/components/schemas/Labels"}
        missing: {$ref: "#/components/schemas/MissingOutcomes"}
        case: {$ref: "#/components/schemas/LetterCase"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        frequency: {$ref: "#/components/schemas/FrequencyColumn"}
        where: {$ref: "#/components/schemas/Where"}
        totals: {$ref: "#/components/schemas/Totals"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        cluster: {$ref: "#/components/schemas/ClusterColumns"}
        weight: {$ref: "#/components/schemas/WeightColumn"}
        samples: {$ref: "#/components/schemas/Samples"}
        data: {$ref: "#/components/schemas/Table"}
        predict: {$ref: "#/components/schemas/Table"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    PrecisionPlanRequest:
      description: How many trials give an interval of this `half_width`, at the rate `p` (0.5 unless given).
      type: object
      additionalProperties: false
      properties:
        half_width: {$ref: "#/components/schemas/HalfWidth"}
        trials: {$ref: "#/components/schemas/Count"}
        p: {$ref: "#/components/schemas/Probability"}
        power: {$ref: "#/components/schemas/Power"}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        design_effect: {$ref: "#/components/schemas/DesignEffect"}
        cluster_size: {$ref: "#/components/schemas/ClusterSize"}
        comparisons: {$ref: "#/components/schemas/ComparisonCount"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    DemonstrationPlanRequest:
      description: The least trials at which this many `successes` put the upper bound at or below `p0`.
      type: object
      additionalProperties: false
      required: [p0, successes]
      properties:
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        successes: {$ref: "#/components/schemas/Count"}
        p: {$ref: "#/components/schemas/Probability"}
        power: {$ref: "#/components/schemas/Power"}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        design_effect: {$ref: "#/components/schemas/DesignEffect"}
        cluster_size: {$ref: "#/components/schemas/ClusterSize"}
        comparisons: {$ref: "#/components/schemas/ComparisonCount"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    TargetPlanRequest:
      description: A test of the rate `p` against the target `p0`. Leave out one of `trials`, `power` and `p`.
      type: object
      additionalProperties: false
      required: [p0]
      properties:
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        trials: {$ref: "#/components/schemas/Count"}
        p: {$ref: "#/components/schemas/Probability"}
        power: {$ref: "#/components/schemas/Power"}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        design_effect: {$ref: "#/components/schemas/DesignEffect"}
        cluster_size: {$ref: "#/components/schemas/ClusterSize"}
        comparisons: {$ref: "#/components/schemas/ComparisonCount"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    GroupsPlanRequest:
      description: A comparison of two groups, where `trials` are the baseline's. Leave out `trials`, `power` or `p`.
      type: object
      additionalProperties: false
      required: [p_baseline]
      properties:
        p_baseline: {$ref: "#/components/schemas/BaselineRate"}
        trials: {$ref: "#/components/schemas/Count"}
        trials_ratio: {$ref: "#/components/schemas/TrialsRatio"}
        margin: {$ref: "#/components/schemas/Margin"}
        p: {$ref: "#/components/schemas/Probability"}
        power: {$ref: "#/components/schemas/Power"}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        design_effect: {$ref: "#/components/schemas/DesignEffect"}
        cluster_size: {$ref: "#/components/schemas/ClusterSize"}
        comparisons: {$ref: "#/components/schemas/ComparisonCount"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    PairsPlanRequest:
      description: A comparison on the same items, which `trials` counts. Leave out `trials`, `power` or `p`.
      type: object
      additionalProperties: false
      required: [p_baseline, discordant]
      properties:
        p_baseline: {$ref: "#/components/schemas/BaselineRate"}
        discordant: {$ref: "#/components/schemas/Discordant"}
        trials: {$ref: "#/components/schemas/Count"}
        margin: {$ref: "#/components/schemas/Margin"}
        p: {$ref: "#/components/schemas/Probability"}
        power: {$ref: "#/components/schemas/Power"}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        design_effect: {$ref: "#/components/schemas/DesignEffect"}
        cluster_size: {$ref: "#/components/schemas/ClusterSize"}
        comparisons: {$ref: "#/components/schemas/ComparisonCount"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    CurveRequest:
      description: One sample, and `p` or `grid`. With neither, 201 points span the peak of the likelihood.
      type: object
      additionalProperties: false
      properties:
        model: {type: string, const: bernoulli}
        p:
          oneOf: [{$ref: "#/components/schemas/Probability"}, {$ref: "#/components/schemas/Probabilities"}]
        grid: {$ref: "#/components/schemas/Grid"}
        successes: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/Labels"}
        failure: {$ref: "#/components/schemas/Labels"}
        na: {$ref: "#/components/schemas/Labels"}
        missing: {$ref: "#/components/schemas/MissingOutcomes"}
        case: {$ref: "#/components/schemas/LetterCase"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        frequency: {$ref: "#/components/schemas/FrequencyColumn"}
        where: {$ref: "#/components/schemas/Where"}
        totals: {$ref: "#/components/schemas/Totals"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        cluster: {$ref: "#/components/schemas/ClusterColumns"}
        reduce: {$ref: "#/components/schemas/Reduce"}
        pass_at: {$ref: "#/components/schemas/Tries"}
        weight: {$ref: "#/components/schemas/WeightColumn"}
        samples: {$ref: "#/components/schemas/Samples"}
        data: {$ref: "#/components/schemas/Table"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    ScoresRequest:
      description: Outcomes, and the probability that was predicted for each.
      type: object
      additionalProperties: false
      required: [samples, probabilities]
      properties:
        samples: {$ref: "#/components/schemas/Samples"}
        probabilities: {type: array, items: {$ref: "#/components/schemas/MaybeProbability"}}
        model: {type: string, const: bernoulli}
        pretty: {$ref: "#/components/schemas/Pretty"}
    LogisticPointRequest:
      description: The data of a regression, and coefficients at which to evaluate it.
      type: object
      additionalProperties: false
      required: [model, data, coefficients]
      properties:
        model: {type: string, const: logistic}
        coefficients: {$ref: "#/components/schemas/TermValues"}
        features: {$ref: "#/components/schemas/Features"}
        exclude: {$ref: "#/components/schemas/Exclude"}
        factors: {$ref: "#/components/schemas/Factors"}
        reference: {$ref: "#/components/schemas/Reference"}
        interactions: {$ref: "#/components/schemas/Interactions"}
        offset: {$ref: "#/components/schemas/OffsetColumn"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/Labels"}
        failure: {$ref: "#/components/schemas/Labels"}
        na: {$ref: "#/components/schemas/Labels"}
        missing: {$ref: "#/components/schemas/MissingOutcomes"}
        case: {$ref: "#/components/schemas/LetterCase"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        frequency: {$ref: "#/components/schemas/FrequencyColumn"}
        where: {$ref: "#/components/schemas/Where"}
        totals: {$ref: "#/components/schemas/Totals"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        cluster: {$ref: "#/components/schemas/ClusterColumns"}
        weight: {$ref: "#/components/schemas/WeightColumn"}
        samples: {$ref: "#/components/schemas/Samples"}
        data: {$ref: "#/components/schemas/Table"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    SimulationRequest:
      type: object
      additionalProperties: false
      required: [p, trials]
      properties:
        p: {$ref: "#/components/schemas/Probability"}
        trials: {$ref: "#/components/schemas/Count"}
        replicates: {$ref: "#/components/schemas/Replicates"}
        seed: {$ref: "#/components/schemas/Seed"}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        include: {$ref: "#/components/schemas/Include"}
        pretty: {$ref: "#/components/schemas/Pretty"}

    # ---- Replies: one sample ----

    SampleFit:
      type: object
      additionalProperties: false
      required: [model, level, alternative, trials, successes, missing, p_hat, interval, warnings]
      properties:
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        period: {type: [string, "null"], description: "With `time`, as are the next two. All are null for plain numbers."}
        time_format: {type: [string, "null"], description: "As given, or else the format that the dates were found to have."}
        utc_offset: {type: [string, "null"]}
        table: {$ref: "#/components/schemas/TableSummary"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/Probability"}
        std_error: {type: [number, "null"], description: Null on the boundary.}
        log_likelihood: {type: number, maximum: 0}
        wald:
          oneOf: [{$ref: "#/components/schemas/Wald"}, {type: "null"}]
        interval: {$ref: "#/components/schemas/Interval"}
        test: {$ref: "#/components/schemas/Test"}
        clusters: {$ref: "#/components/schemas/Clusters"}
        pass_at: {type: array, items: {$ref: "#/components/schemas/PassAt"}}
        posterior: {$ref: "#/components/schemas/Posterior"}
        period_correlation: {$ref: "#/components/schemas/MaybeProbability", description: The noise between periods.}
        segments: {type: array, items: {$ref: "#/components/schemas/Segment"}}
        periods: {type: array, items: {$ref: "#/components/schemas/Period"}}
        diagnostics: {$ref: "#/components/schemas/Diagnostics"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Wald:
      description: The interval from the curvature of the log-likelihood. Null with no successes or no failures.
      type: object
      additionalProperties: false
      required: [lower, upper, clipped, coverage]
      properties:
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
        clipped: {type: boolean, description: "Whether a bound was moved into [0, 1]."}
        coverage:
          $ref: "#/components/schemas/MaybeProbability"
          description: Its exact coverage, were p equal to p_hat. Null with `cluster` or `weight`.
    Interval:
      description: The interval to quote.
      type: object
      additionalProperties: false
      required: [method, lower, upper]
      properties:
        method: {$ref: "#/components/schemas/MethodName"}
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
    Test:
      description: The test that the interval inverts. There only where the request has `p0`.
      type: object
      additionalProperties: false
      required: [p0, p_value, log_p_value]
      properties:
        p0: {$ref: "#/components/schemas/Probability"}
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {$ref: "#/components/schemas/ExtendedNumber"}
        p_value_holm: {$ref: "#/components/schemas/Probability", description: "Among groups, adjusted for them all."}
        log_p_value_holm: {$ref: "#/components/schemas/ExtendedNumber"}
        p_value_fdr: {$ref: "#/components/schemas/Probability", description: "The same, by Benjamini and Hochberg."}
        log_p_value_fdr: {$ref: "#/components/schemas/ExtendedNumber"}
        p_value_minlike:
          $ref: "#/components/schemas/Probability"
          description: For the two-sided `exact` only, the figure of R's binom.test and SciPy's binomtest.
        log_p_value_minlike: {$ref: "#/components/schemas/ExtendedNumber"}
    Clusters:
      description: With `cluster` or `weight`.
      type: object
      additionalProperties: false
      required: [count, design_effect, effective_trials, df]
      properties:
        count: {$ref: "#/components/schemas/Count", description: Of units.}
        design_effect: {type: [number, "null"], description: "The variance, over that of as many independent trials."}
        effective_trials:
          description: The trials over the design effect, but no more than there are.
          type: number
        df: {type: number, description: "The degrees of freedom of the variance, at most `count` - 1."}
    PassAt:
      description: The mean over units of the chance that one of k tries succeeds.
      type: object
      additionalProperties: false
      required: [k, estimate, std_error, lower, upper]
      properties:
        k: {$ref: "#/components/schemas/Count"}
        estimate: {$ref: "#/components/schemas/Probability"}
        std_error: {type: [number, "null"]}
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
    Posterior:
      description: >-
        With `prior`: the beta posterior of p, and its equal-tailed interval. With `hierarchical`, it is the beta
        distribution that has the true posterior's mean and variance.
      type: object
      additionalProperties: false
      required: [alpha, beta, mean, lower, upper]
      properties:
        alpha: {type: number}
        beta: {type: number}
        mean: {$ref: "#/components/schemas/Probability"}
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
        probability_best:
          description: "Among groups, that this one has the highest p."
          $ref: "#/components/schemas/Probability"
    TableFormat:
      description: "`files` is for a multipart body, each of whose files has its own, or is `empty`."
      type: string
      enum: [csv, jsonl, records, columns, matrix, files, empty]
    FileSummary:
      description: How one file of a multipart body was read.
      type: object
      additionalProperties: false
      required: [name, format]
      properties:
        name: {type: string}
        format: {$ref: "#/components/schemas/TableFormat"}
        delimiter: {$ref: "#/components/schemas/Delimiter"}
        header: {type: boolean}
    TableColumns:
      type: object
      additionalProperties: false
      required: [table, columns, warnings]
      properties:
        table: {$ref: "#/components/schemas/TableLayout"}
        first_rows: {$ref: "#/components/schemas/FirstRows"}
        columns: {type: array, items: {$ref: "#/components/schemas/ColumnSummary"}}
        more_columns: {type: boolean, description: "True where JSON has over 1,000 columns, and only those are listed."}
        warnings: {$ref: "#/components/schemas/Warnings"}
    TableLayout:
      description: How the table was read.
      type: object
      additionalProperties: false
      required: [format, rows]
      properties:
        format: {$ref: "#/components/schemas/TableFormat"}
        files: {type: array, items: {$ref: "#/components/schemas/FileSummary"}}
        delimiter: {$ref: "#/components/schemas/Delimiter"}
        header: {type: boolean}
        header_line: {type: [integer, "null"], description: Of the first CSV file. Null where it has no header.}
        rows: {$ref: "#/components/schemas/Count"}
    FirstRows:
      description: Up to ten rows of the first CSV file as they were split, with titles, the header and skipped lines.
      type: array
      items: {$ref: "#/components/schemas/ShownRow"}
    ShownRow:
      type: object
      additionalProperties: false
      required: [line, cells]
      properties:
        line: {type: integer}
        cells: {$ref: "#/components/schemas/Texts", description: "Up to 50, each cut at 100 bytes."}
    ColumnSummary:
      type: object
      additionalProperties: false
      required: [name, kind, missing, labels, more_labels]
      properties:
        name: {type: string, description: As a field can name it.}
        kind: {$ref: "#/components/schemas/ColumnKind"}
        row_labels: {type: boolean, description: "True for the labels of rows, such as pandas's index."}
        missing: {$ref: "#/components/schemas/Count"}
        labels:
          description: >-
            Up to 50, commonest first. A column may have too many different texts to count: over 100,000, over its share
            of a million, or fewer if they are long. It then lists the first 50 in code point order.
          type: array
          items: {$ref: "#/components/schemas/LabelCount"}
        more_labels: {type: boolean}
    ColumnKind:
      description: The first of these that every cell fits, unless it is missing.
      type: string
      enum: [outcome, time, number, label]
    LabelCount:
      type: object
      additionalProperties: false
      required: [label, rows]
      properties:
        label: {type: string}
        rows: {$ref: "#/components/schemas/Count"}
    PeriodStart:
      description: "`2026-03-14`, or `2026-03-14T09:00` for a period under a day, or the plain number."
      type: [string, number]
    Period:
      description: With `time`, one period that has trials, and the interval of those alone.
      type: object
      additionalProperties: false
      required: [start, trials, successes, p_hat, lower, upper]
      properties:
        start: {$ref: "#/components/schemas/PeriodStart"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/Probability"}
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
    Segment:
      description: With `time`, a run of periods with one rate. Its bounds allow for the noise between periods.
      type: object
      additionalProperties: false
      required: [start, end, trials, successes, p_hat, lower, upper]
      properties:
        start: {$ref: "#/components/schemas/PeriodStart"}
        end: {$ref: "#/components/schemas/PeriodStart", description: The start of its last period.}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/Probability"}
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
    TableSummary:
      description: How the table was read.
      type: object
      additionalProperties: false
      required: [format, rows, filtered, rows_used, outcome, success, failure, left_out]
      properties:
        format: {$ref: "#/components/schemas/TableFormat"}
        files: {type: array, items: {$ref: "#/components/schemas/FileSummary"}}
        delimiter: {$ref: "#/components/schemas/Delimiter"}
        decimal: {$ref: "#/components/schemas/DecimalMark"}
        header: {type: boolean}
        rows: {$ref: "#/components/schemas/Count", description: All that were read.}
        filtered: {$ref: "#/components/schemas/Count", description: The rows that `where` passed over.}
        rows_used: {$ref: "#/components/schemas/Count"}
        outcome: {type: [string, "null"], description: The column. Null beside `samples`.}
        success:
          description: The labels taken as 1. Null for counts and `samples`.
          oneOf: [{$ref: "#/components/schemas/Texts"}, {type: "null"}]
        failure:
          oneOf: [{$ref: "#/components/schemas/Texts"}, {type: "null"}]
        left_out: {type: array, items: {$ref: "#/components/schemas/LeftOut"}}
        merged:
          description: With the warning `merged_labels`, the groups, strata and levels that have several spellings.
          type: array
          items: {$ref: "#/components/schemas/ColumnLabel"}
        not_found:
          description: With the warning `label_not_found`, the labels of `success` and `where` that match no cell.
          type: array
          items: {$ref: "#/components/schemas/ColumnLabel"}
    ColumnLabel:
      type: object
      additionalProperties: false
      required: [column, label]
      properties:
        column: {type: string}
        label: {type: string}
        spellings: {$ref: "#/components/schemas/Texts"}
    LeftOut:
      description: The rows in which one column has one missing value.
      type: object
      additionalProperties: false
      required: [column, value, rows]
      properties:
        column: {type: string}
        value: {type: string, description: "Empty for an empty cell, a null or a key left out."}
        rows: {$ref: "#/components/schemas/Count"}
    Diagnostics:
      type: object
      additionalProperties: false
      required: [score, second_derivative, information, variance, cross_entropy, boundary, runs, drift]
      properties:
        score: {type: number, description: "The slope of the log-likelihood at p_hat: 0, except on the boundary."}
        second_derivative: {type: number}
        information: {type: number}
        variance: {type: number, description: Of one trial.}
        cross_entropy: {type: number, description: In nats a trial.}
        boundary: {type: boolean, description: Whether there are no successes or no failures.}
        runs:
          oneOf: [{$ref: "#/components/schemas/Runs"}, {type: "null"}]
        drift:
          oneOf: [{$ref: "#/components/schemas/Drift"}, {type: "null"}]
    Runs:
      description: The Wald-Wolfowitz test of independence. Null where the order is unknown or the data constant.
      type: object
      additionalProperties: false
      required: [count, expected, z, p_value, log_p_value]
      properties:
        count: {$ref: "#/components/schemas/Count"}
        expected: {type: number}
        z: {type: [number, "null"]}
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {type: number, maximum: 0}
    Drift:
      description: The Cochran-Armitage test of a trend over position. Null where `runs` is.
      type: object
      additionalProperties: false
      required: [z, p_value, log_p_value]
      properties:
        z: {type: number, description: Positive where the rate rises.}
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {type: number, maximum: 0}

    # ---- Replies: groups ----

    GroupsFit:
      type: object
      additionalProperties: false
      required: [model, level, alternative, baseline, paired, missing, groups, homogeneity, comparisons, warnings]
      properties:
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        period: {type: [string, "null"], description: "With `time`, as are the next two. All are null for plain numbers."}
        time_format: {type: [string, "null"], description: "As given, or else the format that the dates were found to have."}
        utc_offset: {type: [string, "null"]}
        table: {$ref: "#/components/schemas/TableSummary"}
        baseline: {type: [string, "null"], description: Null where the comparisons have no one baseline.}
        paired: {type: boolean}
        margin: {type: number, description: Unless it is 0.}
        missing:
          description: Of all groups, with the rows that have no group and the outcomes that are in no whole pair.
          $ref: "#/components/schemas/Count"
        population: {$ref: "#/components/schemas/Population"}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}, description: In the order in which they came.}
        homogeneity:
          description: "That all groups share one p. Null for one group, shared units, `strata` and `anytime`."
          oneOf: [{$ref: "#/components/schemas/ChiSquared"}, {type: "null"}]
        allocation: {$ref: "#/components/schemas/AllocationTest"}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Population:
      description: With `prior=hierarchical`, the distribution that the groups' rates come from.
      type: object
      additionalProperties: false
      required: [mean, new_group]
      properties:
        mean: {$ref: "#/components/schemas/PopulationMean"}
        new_group: {$ref: "#/components/schemas/Bounds", description: The range for a further group's rate.}
    PopulationMean:
      description: The posterior median and bounds of the mean rate, in which each group counts alike.
      type: object
      additionalProperties: false
      required: [estimate, lower, upper]
      properties:
        estimate: {$ref: "#/components/schemas/Probability"}
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
    Group:
      description: One group, fitted as a sample on its own. With no trials, all figures but a posterior are null.
      type: object
      additionalProperties: false
      required: [name, trials, successes, missing, p_hat, interval]
      properties:
        name: {type: string}
        labels:
          description: With several columns in `group_by`. `name` joins them by " / ".
          $ref: "#/components/schemas/Texts"
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/MaybeProbability"}
        std_error: {type: [number, "null"], description: Null on the boundary.}
        log_likelihood: {type: [number, "null"], maximum: 0}
        wald:
          oneOf: [{$ref: "#/components/schemas/Wald"}, {type: "null"}]
        interval:
          oneOf: [{$ref: "#/components/schemas/Interval"}, {type: "null"}]
        test:
          oneOf: [{$ref: "#/components/schemas/Test"}, {type: "null"}]
        clusters:
          oneOf: [{$ref: "#/components/schemas/Clusters"}, {type: "null"}]
        pass_at:
          oneOf: [{type: array, items: {$ref: "#/components/schemas/PassAt"}}, {type: "null"}]
        posterior: {$ref: "#/components/schemas/Posterior"}
        period_correlation: {$ref: "#/components/schemas/MaybeProbability", description: The noise between periods.}
        segments: {type: array, items: {$ref: "#/components/schemas/Segment"}}
        periods: {type: array, items: {$ref: "#/components/schemas/Period"}}
        diagnostics:
          oneOf: [{$ref: "#/components/schemas/Diagnostics"}, {type: "null"}]
        rank:
          description: With `compare=all`. Null with `margin`.
          oneOf: [{$ref: "#/components/schemas/Rank"}, {type: "null"}]
    Rank:
      description: The places that the group may hold, by `p_value_holm`. The highest p has place 1.
      type: object
      additionalProperties: false
      required: [lower, upper]
      properties:
        lower: {type: integer, minimum: 1}
        upper: {type: integer, minimum: 1}
    ChiSquared:
      type: object
      additionalProperties: false
      required: [statistic, df, p_value, log_p_value]
      properties:
        statistic: {type: number, minimum: 0}
        df: {type: integer}
        p_value:
          $ref: "#/components/schemas/MaybeProbability"
          description: Null where strata are too small for a test of `heterogeneity`.
        log_p_value: {$ref: "#/components/schemas/MaybeNumber"}
    AllocationTest:
      description: That the groups' sizes follow `allocation`, in all and within each stratum or period.
      type: object
      additionalProperties: false
      required: [p_value, log_p_value]
      properties:
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {$ref: "#/components/schemas/LogProbability"}
    ComparisonMethod:
      description: >-
        `melded` for the method `exact`, `anytime` for itself, and `mantel-haenszel` with `strata`. Any other method
        gives `miettinen-nurminen`, or `tango` for pairs.
      type: string
      enum: [melded, miettinen-nurminen, tango, anytime, mantel-haenszel]
    Comparison:
      description: A group against its baseline.
      type: object
      additionalProperties: false
      required: [group, baseline, method, difference, ratio, odds_ratio, p_value, log_p_value, p_value_holm,
                 log_p_value_holm, p_value_fdr, log_p_value_fdr, p_value_exact, log_p_value_exact]
      properties:
        group: {type: string}
        baseline: {type: [string, "null"], description: Null with `compare=rest`.}
        method: {$ref: "#/components/schemas/ComparisonMethod"}
        shared_clusters: {$ref: "#/components/schemas/Count", description: The units that lie in both groups.}
        pairs: {$ref: "#/components/schemas/Pairs", description: The pairs that were compared.}
        difference: {$ref: "#/components/schemas/Difference"}
        ratio:
          description: The group's p over the baseline's. Pairs have one only with `anytime`, and no odds ratio.
          oneOf: [{$ref: "#/components/schemas/Ratio"}, {type: "null"}]
        odds_ratio:
          oneOf: [{$ref: "#/components/schemas/Ratio"}, {type: "null"}]
        p_value: {$ref: "#/components/schemas/Probability", description: Of the test that the intervals invert.}
        log_p_value: {$ref: "#/components/schemas/LogProbability"}
        p_value_holm:
          description: Adjusted for all the comparisons, by Holm's method.
          $ref: "#/components/schemas/Probability"
        log_p_value_holm: {$ref: "#/components/schemas/LogProbability"}
        p_value_fdr: {$ref: "#/components/schemas/Probability", description: Benjamini and Hochberg's.}
        log_p_value_fdr: {$ref: "#/components/schemas/LogProbability"}
        p_value_exact:
          description: >-
            Fisher's, or McNemar's for pairs, as R prints it. It may disagree with the intervals. Null with `margin`,
            `anytime`, `strata` or units of several trials.
          $ref: "#/components/schemas/MaybeProbability"
        log_p_value_exact: {type: [number, "null"], maximum: 0}
        posterior:
          description: With `prior`, but not where a learnt one meets `compare=rest`.
          $ref: "#/components/schemas/PosteriorComparison"
        pass_at: {type: array, items: {$ref: "#/components/schemas/PassAtComparison"}}
        p_value_cmh:
          $ref: "#/components/schemas/Probability"
          description: "With `strata`: the Cochran-Mantel-Haenszel test of no difference, whatever the `margin`."
        log_p_value_cmh: {$ref: "#/components/schemas/LogProbability"}
        trials: {$ref: "#/components/schemas/Count", description: "With `strata`: in those that hold both groups."}
        heterogeneity:
          description: "With `strata`: that all have one odds ratio."
          oneOf: [{$ref: "#/components/schemas/ChiSquared"}, {type: "null"}]
        strata: {type: array, items: {$ref: "#/components/schemas/Stratum"}}
        periods:
          description: With `time`, from the first period in which both sides have had trials.
          type: array
          items: {$ref: "#/components/schemas/ComparisonSoFar"}
    Difference:
      description: The group's p minus the baseline's.
      type: object
      additionalProperties: false
      required: [estimate, lower, upper]
      properties:
        estimate: {type: number, minimum: -1, maximum: 1}
        std_error: {type: [number, "null"], description: "With `cluster`, `weight` or `strata`."}
        lower: {type: number, minimum: -1, maximum: 1}
        upper: {type: number, minimum: -1, maximum: 1}
    ComparisonSoFar:
      description: With `time`, of all trials up to the end of a period. Only `anytime` holds at all periods at once.
      type: object
      additionalProperties: false
      required: [start, difference, p_value, log_p_value]
      properties:
        start: {$ref: "#/components/schemas/PeriodStart"}
        difference: {$ref: "#/components/schemas/Difference"}
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {$ref: "#/components/schemas/LogProbability"}
    PosteriorComparison:
      type: object
      additionalProperties: false
      required: [probability_greater, expected_loss, difference, ratio]
      properties:
        probability_greater: {$ref: "#/components/schemas/Probability", description: That the group's p is the higher.}
        expected_loss: {$ref: "#/components/schemas/Probability", description: "The mean of max(baseline - group, 0)."}
        difference: {$ref: "#/components/schemas/Bounds"}
        ratio: {$ref: "#/components/schemas/Bounds"}
    Bounds:
      type: object
      additionalProperties: false
      required: [lower, upper]
      properties:
        lower: {$ref: "#/components/schemas/ExtendedNumber"}
        upper: {$ref: "#/components/schemas/ExtendedNumber"}
    PassAtComparison:
      description: Its p-value is not adjusted for the other comparisons.
      type: object
      additionalProperties: false
      required: [k, difference, p_value, log_p_value]
      properties:
        k: {$ref: "#/components/schemas/Count"}
        difference: {$ref: "#/components/schemas/Difference"}
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {$ref: "#/components/schemas/LogProbability"}
    Stratum:
      description: The comparison within one stratum. Its figures are null where it lacks one of the two groups.
      type: object
      additionalProperties: false
      required: [name, group, baseline, method, difference, ratio, odds_ratio, p_value, log_p_value, p_value_exact,
                 log_p_value_exact]
      properties:
        name: {type: string}
        labels: {$ref: "#/components/schemas/Texts", description: With several columns in `strata`.}
        group: {$ref: "#/components/schemas/Counts"}
        baseline: {$ref: "#/components/schemas/Counts"}
        method: {$ref: "#/components/schemas/ComparisonMethod"}
        difference:
          oneOf: [{$ref: "#/components/schemas/Difference"}, {type: "null"}]
        ratio:
          oneOf: [{$ref: "#/components/schemas/Ratio"}, {type: "null"}]
        odds_ratio:
          oneOf: [{$ref: "#/components/schemas/Ratio"}, {type: "null"}]
        p_value: {$ref: "#/components/schemas/MaybeProbability"}
        log_p_value: {$ref: "#/components/schemas/MaybeNumber"}
        p_value_exact: {$ref: "#/components/schemas/MaybeProbability"}
        log_p_value_exact: {type: [number, "null"], maximum: 0}
    Ratio:
      type: object
      additionalProperties: false
      required: [estimate, lower, upper]
      properties:
        estimate: {$ref: "#/components/schemas/MaybeNumber"}
        lower: {$ref: "#/components/schemas/MaybeNumber"}
        upper: {$ref: "#/components/schemas/MaybeNumber"}

    # ---- Replies: plans ----

    Plan:
      type: object
      additionalProperties: false
      required: [kind, solved, trials, power, p, method, level, alternative, design_effect, comparisons, curve,
                 warnings]
      properties:
        kind: {type: string, enum: [precision, demonstration, target, groups, pairs]}
        solved: {type: string, enum: [trials, power, p, half_width]}
        trials: {$ref: "#/components/schemas/Count", description: "Of the sample, of the baseline, or of pairs."}
        power:
          description: The power reached. For a precision, the chance that the actual half-width is that small.
          $ref: "#/components/schemas/Probability"
        p: {$ref: "#/components/schemas/Probability"}
        half_width: {type: number}
        p0: {$ref: "#/components/schemas/Probability"}
        successes: {$ref: "#/components/schemas/Count"}
        group_trials: {$ref: "#/components/schemas/Count"}
        total_trials: {type: integer, format: int64}
        trials_ratio: {type: number}
        discordant: {$ref: "#/components/schemas/Probability"}
        p_baseline: {$ref: "#/components/schemas/Probability"}
        margin: {type: number}
        test: {$ref: "#/components/schemas/ComparisonMethod"}
        method: {$ref: "#/components/schemas/MethodName"}
        level: {$ref: "#/components/schemas/Level"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        design_effect: {type: number}
        cluster_size: {type: number}
        clusters: {$ref: "#/components/schemas/Count", description: "With `cluster_size`, the units in `trials`."}
        comparisons: {$ref: "#/components/schemas/Count"}
        curve:
          description: The power at sizes up to twice `trials`.
          type: array
          items: {$ref: "#/components/schemas/PlanPoint"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    PlanPoint:
      type: object
      additionalProperties: false
      required: [trials, power]
      properties:
        trials: {$ref: "#/components/schemas/Count"}
        power: {$ref: "#/components/schemas/Probability"}
        half_width: {type: number, description: For a precision.}

    # ---- Replies: regression ----

    LogisticFit:
      type: object
      additionalProperties: false
      required: [model, rows, missing, trials, successes, intercept, level, penalty, method, coefficients, features,
                 test, covariance, log_likelihood, cross_entropy, deviance, null_deviance, aic, diagnostics, warnings]
      properties:
        model: {type: string, const: logistic}
        table: {$ref: "#/components/schemas/TableSummary"}
        rows: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        level: {$ref: "#/components/schemas/Level"}
        penalty: {$ref: "#/components/schemas/Penalty"}
        coefficients: {type: array, items: {$ref: "#/components/schemas/Coefficient"}}
        method: {$ref: "#/components/schemas/RegressionMethod"}
        clusters: {$ref: "#/components/schemas/RegressionClusters"}
        features: {type: array, items: {$ref: "#/components/schemas/Feature"}}
        test:
          description: Of the whole model. Null with the intercept alone.
          oneOf: [{$ref: "#/components/schemas/ModelTest"}, {type: "null"}]
        effects: {type: array, items: {$ref: "#/components/schemas/Effect"}}
        covariance:
          $ref: "#/components/schemas/TermMatrix"
          description: The inverse of the negative Hessian; with `cluster` or `weight`, the CR2 sandwich.
        log_likelihood: {type: number}
        penalized_log_likelihood: {type: number, description: "With `firth`: what was maximised."}
        cross_entropy: {type: number}
        deviance:
          description: >-
            As in R's `glm`, like `null_deviance`, `log_likelihood` and `aic`. Counts and their rows written out differ
            by a constant in these, so compare models on one form. Weights scale them.
          type: number
        null_deviance: {type: number}
        aic: {type: [number, "null"], description: Null with `weight`.}
        predictions:
          description: One a row of `predict`; nulls for a row with a missing value.
          type: array
          items: {$ref: "#/components/schemas/Prediction"}
        diagnostics: {$ref: "#/components/schemas/RegressionDiagnostics"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Feature:
      description: A feature or an interaction.
      type: object
      additionalProperties: false
      required: [name, terms, test]
      properties:
        name: {type: string}
        terms: {$ref: "#/components/schemas/Texts"}
        reference: {type: string, description: Of a factor.}
        columns: {$ref: "#/components/schemas/Texts", description: Those that an interaction multiplies.}
        minimum: {type: number, description: "Of a column of numbers in the rows in use, with `include=effects`."}
        maximum: {type: number}
        test:
          description: Against the model without it. Null where an interaction holds it.
          oneOf: [{$ref: "#/components/schemas/ModelTest"}, {type: "null"}]
    ModelTest:
      type: object
      additionalProperties: false
      required: [method, statistic, df, p_value, log_p_value]
      properties:
        method: {$ref: "#/components/schemas/RegressionMethod"}
        statistic: {$ref: "#/components/schemas/ExtendedNumber"}
        df: {type: integer}
        denominator_df:
          description: With `cluster` or `weight`, of the HTZ test's F distribution. At 0 the p-value is 1.
          type: number
        p_value: {$ref: "#/components/schemas/Probability"}
        log_p_value: {$ref: "#/components/schemas/LogProbability"}
    Effect:
      description: The mean change in probability for one unit of a feature, or for a level against the reference.
      type: object
      additionalProperties: false
      required: [name, estimate, std_error, lower, upper, p_value, log_p_value]
      properties:
        name: {type: string}
        estimate: {$ref: "#/components/schemas/MaybeNumber"}
        std_error: {$ref: "#/components/schemas/MaybeNumber"}
        df: {$ref: "#/components/schemas/RegressionDf"}
        lower: {$ref: "#/components/schemas/MaybeNumber"}
        upper: {$ref: "#/components/schemas/MaybeNumber"}
        p_value: {$ref: "#/components/schemas/MaybeProbability"}
        log_p_value: {$ref: "#/components/schemas/MaybeNumber"}
        ratio: {$ref: "#/components/schemas/RiskRatio"}
    RiskRatio:
      description: Of a level or a column of 0 and 1, the ratio of the two mean risks.
      type: object
      additionalProperties: false
      required: [estimate, lower, upper]
      properties:
        estimate: {$ref: "#/components/schemas/MaybeNumber"}
        df: {$ref: "#/components/schemas/RegressionDf"}
        lower: {$ref: "#/components/schemas/MaybeNumber"}
        upper: {$ref: "#/components/schemas/MaybeNumber"}
    RegressionDf:
      description: With `cluster` or `weight`, the degrees of freedom of this interval. At 0 it has no finite bounds.
      type: [number, "null"]
      minimum: 0
    RegressionClusters:
      description: With `cluster` or `weight`. `df` is one less than `count`; each interval has its own.
      type: object
      additionalProperties: false
      required: [count, df]
      properties:
        count: {$ref: "#/components/schemas/Count"}
        df: {$ref: "#/components/schemas/Count"}
    Coefficient:
      description: One term. The figures of a collinear term are null.
      type: object
      additionalProperties: false
      required: [name, estimate, std_error, z, p_value, log_p_value, lower, upper, odds_ratio]
      properties:
        name: {type: string, description: "`intercept`, a column, or `column=level` for a factor."}
        estimate: {$ref: "#/components/schemas/MaybeNumber"}
        std_error: {$ref: "#/components/schemas/MaybeNumber"}
        z: {type: [number, "null"]}
        df: {$ref: "#/components/schemas/RegressionDf"}
        p_value: {$ref: "#/components/schemas/MaybeProbability"}
        log_p_value: {type: [number, "null"], maximum: 0}
        lower: {$ref: "#/components/schemas/MaybeNumber"}
        upper: {$ref: "#/components/schemas/MaybeNumber"}
        odds_ratio: {$ref: "#/components/schemas/Ratio"}
    Prediction:
      type: object
      additionalProperties: false
      required: [p_hat, lower, upper]
      properties:
        p_hat: {$ref: "#/components/schemas/MaybeProbability"}
        df: {$ref: "#/components/schemas/RegressionDf"}
        lower: {$ref: "#/components/schemas/MaybeProbability"}
        upper: {$ref: "#/components/schemas/MaybeProbability"}
    RegressionDiagnostics:
      type: object
      additionalProperties: false
      required: [iterations, max_abs_score, condition_number, auc, brier]
      properties:
        iterations: {type: integer}
        max_abs_score:
          description: The largest score that is left.
          type: number
        condition_number:
          description: Of the weighted, centred and scaled terms. It is 1 if they are uncorrelated.
          $ref: "#/components/schemas/MaybeNumber"
        auc:
          description: The chance that a success is fitted above a failure, with ties as half.
          $ref: "#/components/schemas/MaybeProbability"
        brier:
          description: The mean squared error of a trial.
          $ref: "#/components/schemas/Probability"
    TermMatrix:
      description: A row and a column for each term.
      type: array
      items: {type: array, items: {$ref: "#/components/schemas/MaybeNumber"}}

    # ---- Replies: likelihoods ----

    Curve:
      type: object
      additionalProperties: false
      required: [model, trials, successes, missing, p_hat, max_log_likelihood, points, warnings]
      properties:
        model: {type: string, const: bernoulli}
        table: {$ref: "#/components/schemas/TableSummary"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/Probability"}
        max_log_likelihood: {type: number, maximum: 0}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Point:
      type: object
      additionalProperties: false
      required: [p, log_likelihood, likelihood, relative_likelihood, score, second_derivative, cross_entropy,
                 log_binomial]
      properties:
        p: {$ref: "#/components/schemas/Probability"}
        log_likelihood: {$ref: "#/components/schemas/ExtendedNumber"}
        likelihood: {$ref: "#/components/schemas/Probability"}
        relative_likelihood: {$ref: "#/components/schemas/Probability", description: Over the likelihood at p_hat.}
        score: {$ref: "#/components/schemas/ExtendedNumber"}
        second_derivative: {$ref: "#/components/schemas/ExtendedNumber"}
        cross_entropy: {$ref: "#/components/schemas/ExtendedNumber"}
        log_binomial: {$ref: "#/components/schemas/ExtendedNumber", description: The log of the count's probability.}
    Scores:
      type: object
      additionalProperties: false
      required: [model, trials, successes, missing, log_likelihood, cross_entropy, brier, warnings]
      properties:
        model: {type: string, const: bernoulli}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        log_likelihood: {$ref: "#/components/schemas/ExtendedNumber"}
        cross_entropy: {$ref: "#/components/schemas/ExtendedNumber", description: "The log-loss, never clipped."}
        brier: {$ref: "#/components/schemas/Probability"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    LogisticPoint:
      description: >-
        `log_likelihood`, `score` and `hessian` add up over shards of a data set. `weight` multiplies each row's part,
        and `cluster` changes nothing.
      type: object
      additionalProperties: false
      required: [model, rows, missing, trials, successes, intercept, terms, coefficients, log_likelihood,
                 cross_entropy, brier, score, hessian, warnings]
      properties:
        model: {type: string, const: logistic}
        table: {$ref: "#/components/schemas/TableSummary"}
        rows: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        terms: {type: array, items: {type: string}}
        coefficients: {$ref: "#/components/schemas/TermValues"}
        log_likelihood: {$ref: "#/components/schemas/ExtendedNumber"}
        cross_entropy: {$ref: "#/components/schemas/ExtendedNumber"}
        brier: {$ref: "#/components/schemas/Probability"}
        score: {type: array, items: {$ref: "#/components/schemas/ExtendedNumber"}}
        hessian: {$ref: "#/components/schemas/TermMatrix"}
        warnings: {$ref: "#/components/schemas/Warnings"}

    # ---- Replies: simulation ----

    Simulation:
      type: object
      additionalProperties: false
      required: [p, trials, replicates, seed, generator, level, mean, variance, bias, share_at_p, theory, histogram,
                 coverage, warnings]
      properties:
        p: {$ref: "#/components/schemas/Probability"}
        trials: {$ref: "#/components/schemas/Count"}
        replicates: {$ref: "#/components/schemas/Replicates"}
        seed: {$ref: "#/components/schemas/Seed"}
        generator: {type: string, description: The source of the random bits., examples: [philox4x64-10]}
        level: {$ref: "#/components/schemas/Level"}
        mean: {$ref: "#/components/schemas/Probability"}
        variance: {type: [number, "null"], minimum: 0, description: Divides by replicates - 1; null for one replicate.}
        bias: {type: number}
        share_at_p: {$ref: "#/components/schemas/Probability", description: The share of estimates that equal p.}
        theory: {$ref: "#/components/schemas/Theory"}
        histogram:
          type: array
          maxItems: 200
          items: {$ref: "#/components/schemas/Bin"}
        coverage: {$ref: "#/components/schemas/Coverage"}
        estimates: {type: array, items: {$ref: "#/components/schemas/Probability"}}
        samples:
          description: Row i has the mean `estimates[i]`.
          type: array
          items: {type: array, items: {type: integer, enum: [0, 1]}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Theory:
      type: object
      additionalProperties: false
      required: [mean, variance, share_at_p]
      properties:
        mean: {$ref: "#/components/schemas/Probability"}
        variance: {type: number, minimum: 0}
        share_at_p: {$ref: "#/components/schemas/Probability"}
    Bin:
      description: The estimates from `from` to `to`, both included.
      type: object
      additionalProperties: false
      required: [from, to, count, expected]
      properties:
        from: {$ref: "#/components/schemas/Probability"}
        to: {$ref: "#/components/schemas/Probability"}
        count: {$ref: "#/components/schemas/Count"}
        expected: {type: number, minimum: 0}
    WaldCoverage:
      type: object
      additionalProperties: false
      required: [simulated, exact]
      properties:
        simulated: {$ref: "#/components/schemas/Probability"}
        exact: {$ref: "#/components/schemas/Probability"}
    IntervalCoverage:
      type: object
      additionalProperties: false
      required: [method, simulated, exact]
      properties:
        method: {$ref: "#/components/schemas/Method"}
        simulated: {$ref: "#/components/schemas/Probability"}
        exact: {$ref: "#/components/schemas/Probability"}
    Coverage:
      description: How often each interval holds p.
      type: object
      additionalProperties: false
      required: [wald, interval]
      properties:
        wald: {$ref: "#/components/schemas/WaldCoverage"}
        interval: {$ref: "#/components/schemas/IntervalCoverage"}

    # ---- Replies: the rest ----

    Health:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {type: string, const: ok}
    Warnings:
      type: array
      items: {$ref: "#/components/schemas/Warning"}
    Warning:
      type: object
      additionalProperties: false
      required: [code, message]
      properties:
        code: {$ref: "#/components/schemas/WarningCode"}
        message: {type: string, minLength: 1, description: What to do about it.}
    WarningCode:
      description: The manual explains each at /docs#CODE.
      type: string
      enum:
        - missing_values
        - boundary
        - wald_unreliable
        - not_independent
        - drift
        - unmatched_strata
        - collinear
        - empty_group
        - sample_ratio
        - label_not_found
        - overdispersed
        - reversal
        - few_events
        - search_cut
        - few_clusters
        - partly_paired
        - underdispersed
        - changed
        - merged_labels
    Problem:
      description: An RFC 9457 problem document.
      type: object
      additionalProperties: false
      required: [type, title, status, code, detail]
      properties:
        type: {type: string, format: uri-reference, description: Where the manual explains the code.}
        title: {type: string}
        status: {type: integer}
        code: {$ref: "#/components/schemas/ProblemCode"}
        detail: {type: string, minLength: 1, description: "What is wrong, and what would be right."}
        pointer: {type: string, description: "A JSON Pointer to the field or element at fault, also in the query string."}
        offset: {type: integer, description: "The byte of a JSON body at fault, counted from 0."}
        line: {type: integer, description: "The line of CSV or JSON Lines at fault, counted from 1."}
        terms:
          description: For `separation`, the terms with no finite estimate, first those that separate on their own.
          type: array
          items: {type: string}
        column: {type: string, description: The column at fault.}
        value: {type: string, description: The text of the cell at fault.}
        labels: {type: array, items: {type: string}, description: The labels that were seen in `column`.}
        fields: {type: array, items: {type: string}, description: "The fields that could settle it, best first."}
        remedies:
          description: >-
            Ways to settle it, best first. Each holds fields to add to the request, such as `{"skip": [2]}`. Where the
            request has that field already, the remedy's value takes its place.
          type: array
          items: {$ref: "#/components/schemas/Remedy"}
        first_rows: {$ref: "#/components/schemas/FirstRows", description: From `/columns`.}
        file: {type: string, description: The file of a multipart body that is at fault.}
        columns: {type: array, items: {type: string}, description: "The table's columns, up to 1,000."}
    Remedy:
      description: Fields of the request, with their values.
      type: object
      additionalProperties: true
    ProblemCode:
      type: string
      enum:
        - malformed_body # 400; also for headers that disagree on the body's length, and for %00 in a path
        - not_found # 404
        - method_not_allowed # 405
        - timeout # 408
        - too_large # 413
        - unsupported_encoding # 415
        - missing_field # 422, as are the next six
        - unknown_field
        - invalid_value
        - no_data
        - too_much_work
        - separation
        - no_convergence
        - busy # 503
