openapi: 3.1.0
info:
  title: bernoulli
  version: 0.1.0
  summary: Estimates a probability from yes/no outcomes.
  description: |
    Maximum-likelihood estimates, confidence intervals, comparisons of groups, logistic regression and simulation.
    The service keeps no state and serves its manual at `/docs`.

    Any field but `samples`, `groups`, `data`, `probabilities` and `predict` may come in the query string, by GET or
    beside a body. The request schemas give the plain spelling of each field; the manual lists the others that are
    read, such as a scalar boxed in an array.

    In a reply, an undefined value is `null`, and an infinite one is the string `"Infinity"` or `"-Infinity"`.
    Each reply has the header `X-Request-Id`, which repeats the request's own if it had one. Each route also answers
    HEAD, and OPTIONS for CORS.
servers:
  - url: .
    description: The server that this file came from.
security: []
tags:
  - {name: statistics, description: "Estimates, likelihoods and simulations."}
  - {name: service, description: "Health, metrics and documents."}

paths:
  /fit:
    parameters:
      - $ref: "#/components/parameters/successes"
      - $ref: "#/components/parameters/trials"
      - $ref: "#/components/parameters/level"
      - $ref: "#/components/parameters/method"
      - $ref: "#/components/parameters/alternative"
      - $ref: "#/components/parameters/p0"
      - $ref: "#/components/parameters/baseline"
      - $ref: "#/components/parameters/paired"
      - $ref: "#/components/parameters/pairs"
      - $ref: "#/components/parameters/outcome"
      - $ref: "#/components/parameters/success"
      - $ref: "#/components/parameters/trials_column"
      - $ref: "#/components/parameters/group_by"
      - $ref: "#/components/parameters/header"
      - $ref: "#/components/parameters/model"
      - $ref: "#/components/parameters/features"
      - $ref: "#/components/parameters/intercept"
      - $ref: "#/components/parameters/penalty"
      - $ref: "#/components/parameters/pretty"
    get:
      operationId: fitCounts
      tags: [statistics]
      summary: Estimate p from counts in the query string
      responses:
        "200": {$ref: "#/components/responses/Fit"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: fit
      tags: [statistics]
      summary: Estimate p, compare groups, or fit a logistic regression
      parameters:
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        description: JSON under any content type but the two for tables. A table is the field `data`.
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/SampleFitRequest"
                - $ref: "#/components/schemas/GroupsFitRequest"
                - $ref: "#/components/schemas/GroupedTableFitRequest"
                - $ref: "#/components/schemas/PairsFitRequest"
                - $ref: "#/components/schemas/LogisticFitRequest"
                - $ref: "#/components/schemas/Samples"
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
                  data: [{arm: A, won: 1}, {arm: B, won: 0}, {arm: A, won: 0}, {arm: B, won: 1}]
                  outcome: won
                  group_by: arm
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
      responses:
        "200": {$ref: "#/components/responses/Fit"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /loglik:
    parameters:
      - $ref: "#/components/parameters/successes"
      - $ref: "#/components/parameters/trials"
      - {name: p, in: query, explode: false, schema: {$ref: "#/components/schemas/Probabilities"}}
      - $ref: "#/components/parameters/grid"
      - $ref: "#/components/parameters/outcome"
      - $ref: "#/components/parameters/success"
      - $ref: "#/components/parameters/trials_column"
      - $ref: "#/components/parameters/header"
      - $ref: "#/components/parameters/model"
      - $ref: "#/components/parameters/features"
      - $ref: "#/components/parameters/intercept"
      - $ref: "#/components/parameters/coefficients"
      - $ref: "#/components/parameters/pretty"
    get:
      operationId: loglikCounts
      tags: [statistics]
      summary: Evaluate the likelihood of counts in the query string
      responses:
        "200": {$ref: "#/components/responses/Loglik"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: loglik
      tags: [statistics]
      summary: Evaluate the likelihood at values of p, at predicted probabilities, or at coefficients
      parameters:
        - $ref: "#/components/parameters/Content-Encoding"
      requestBody:
        description: JSON under any content type but the two for tables. A table is the field `data`.
        content:
          application/json:
            schema:
              anyOf:
                - $ref: "#/components/schemas/CurveRequest"
                - $ref: "#/components/schemas/ScoresRequest"
                - $ref: "#/components/schemas/LogisticPointRequest"
                - $ref: "#/components/schemas/Samples"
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
      responses:
        "200": {$ref: "#/components/responses/Loglik"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

  /simulate:
    parameters:
      - {name: p, in: query, schema: {$ref: "#/components/schemas/Probability"}}
      - $ref: "#/components/parameters/trials"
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
      responses:
        "200": {$ref: "#/components/responses/Simulation"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}
    post:
      operationId: simulate
      tags: [statistics]
      summary: Draw many samples at a known p, and estimate p from each
      parameters:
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
      summary: A page that plots estimates, simulations, comparisons and regressions
      responses:
        "200": {$ref: "#/components/responses/Page"}
        4XX: {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Busy"}

components:
  parameters:
    successes: {name: successes, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 8}
    trials: {name: trials, in: query, schema: {$ref: "#/components/schemas/Count"}, example: 10}
    level: {name: level, in: query, schema: {$ref: "#/components/schemas/Level"}}
    method: {name: method, in: query, schema: {$ref: "#/components/schemas/Method"}}
    alternative: {name: alternative, in: query, schema: {$ref: "#/components/schemas/Alternative"}}
    p0: {name: p0, in: query, schema: {$ref: "#/components/schemas/NullHypothesis"}}
    baseline: {name: baseline, in: query, schema: {$ref: "#/components/schemas/Baseline"}}
    paired: {name: paired, in: query, schema: {$ref: "#/components/schemas/Paired"}}
    pairs:
      name: pairs
      in: query
      description: The counts `both`, `first_only`, `second_only` and `neither`, in that order.
      explode: false
      schema: {type: array, items: {$ref: "#/components/schemas/Count"}, minItems: 4, maxItems: 4}
    outcome: {name: outcome, in: query, schema: {$ref: "#/components/schemas/OutcomeColumn"}}
    success: {name: success, in: query, schema: {$ref: "#/components/schemas/SuccessLabel"}}
    trials_column: {name: trials_column, in: query, schema: {$ref: "#/components/schemas/TrialsColumn"}}
    group_by: {name: group_by, in: query, schema: {$ref: "#/components/schemas/GroupColumn"}}
    header:
      name: header
      in: query
      description: Whether the first row of a CSV body names the columns. Needed only where that row could be either.
      schema: {type: boolean}
    model: {name: model, in: query, schema: {$ref: "#/components/schemas/Model"}}
    features: {name: features, in: query, explode: false, schema: {$ref: "#/components/schemas/Features"}}
    intercept: {name: intercept, in: query, schema: {$ref: "#/components/schemas/Intercept"}}
    penalty: {name: penalty, in: query, schema: {$ref: "#/components/schemas/Penalty"}}
    coefficients: {name: coefficients, in: query, explode: false, schema: {$ref: "#/components/schemas/TermValues"}}
    grid:
      name: grid
      in: query
      description: "`from`, `to` and `points`, in that order."
      explode: false
      schema: {type: array, items: {type: number}, minItems: 3, maxItems: 3}
    replicates: {name: replicates, in: query, schema: {$ref: "#/components/schemas/Replicates"}}
    seed: {name: seed, in: query, schema: {$ref: "#/components/schemas/Seed"}}
    include: {name: include, in: query, explode: false, schema: {$ref: "#/components/schemas/Include"}}
    pretty: {name: pretty, in: query, schema: {$ref: "#/components/schemas/Pretty"}}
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
    MaybeProbability: {type: [number, "null"], minimum: 0, maximum: 1}

    # ---- Fields of requests ----

    Outcome:
      description: |
        0 or 1, `true` or `false`, or one of the strings "0", "1", "true", "false", "yes" and "no" in any letter case.
        `null`, "NA" and "" are missing.
      type: [number, boolean, string, "null"]
    Samples:
      description: Outcomes in the order in which they were seen.
      type: array
      items: {$ref: "#/components/schemas/Outcome"}
    Counts:
      type: object
      additionalProperties: false
      required: [successes, trials]
      properties:
        successes: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
    Cell: {type: [number, boolean, string, "null"]}
    Table:
      description: A row with a missing value in a column that is in use is left out.
      anyOf:
        - title: Records
          type: array
          items: {type: object, additionalProperties: {$ref: "#/components/schemas/Cell"}}
        - title: Columns
          description: Each is an array, or an object keyed by row number.
          type: object
          additionalProperties:
            type: [array, object]
            items: {$ref: "#/components/schemas/Cell"}
            additionalProperties: {$ref: "#/components/schemas/Cell"}
        - title: Matrix
          description: Rows, whose columns are named x1, x2 and so on.
          type: array
          items: {type: array, items: {$ref: "#/components/schemas/Cell"}}
    Model: {type: string, enum: [bernoulli, logistic], default: bernoulli}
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
    Alternative:
      description: "`less` gives an upper bound, and `greater` a lower bound."
      type: string
      enum: [two-sided, less, greater]
      default: two-sided
    NullHypothesis: {description: A value of p to test., type: number, minimum: 0, maximum: 1}
    Baseline:
      description: >-
        The group that the others are compared with. Of two groups, the first unless given. A one-sided comparison
        must name it.
      type: string
    Paired:
      description: Whether the arrays of `groups` are outcomes of the same items, in the same order.
      type: boolean
      default: false
    Pairs:
      description: Paired outcomes, counted by which of the two succeeded. The first is the baseline.
      type: object
      additionalProperties: false
      required: [both, first_only, second_only, neither]
      properties:
        both: {$ref: "#/components/schemas/Count"}
        first_only: {$ref: "#/components/schemas/Count"}
        second_only: {$ref: "#/components/schemas/Count"}
        neither: {$ref: "#/components/schemas/Count"}
    OutcomeColumn: {description: The column of outcomes. A table of one column needs none., type: string}
    SuccessLabel: {description: The label that counts as 1 in a column of two other labels., type: string}
    TrialsColumn: {description: "A column of trials, of which `outcome` counts the successes.", type: string}
    GroupColumn: {description: The column that names each row's group., type: string}
    Features:
      description: The columns that explain the outcome; every other column unless given. One of text is a factor.
      type: array
      items: {type: string}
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
      description: What to list beside the summary.
      type: array
      items: {type: string, enum: [estimates, samples]}
    Pretty: {description: Whether to indent the reply., type: boolean, default: false}

    # ---- Requests ----

    SampleFitRequest:
      description: One sample, as `samples`, as `successes` and `trials`, or as a column of `data`.
      type: object
      additionalProperties: false
      properties:
        samples: {$ref: "#/components/schemas/Samples"}
        successes: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        data: {$ref: "#/components/schemas/Table"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/SuccessLabel"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    GroupsFitRequest:
      description: Several samples, by name.
      type: object
      additionalProperties: false
      required: [groups]
      properties:
        groups:
          type: object
          maxProperties: 100000
          additionalProperties:
            oneOf: [{$ref: "#/components/schemas/Samples"}, {$ref: "#/components/schemas/Counts"}]
        baseline: {$ref: "#/components/schemas/Baseline"}
        paired: {$ref: "#/components/schemas/Paired"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    GroupedTableFitRequest:
      description: Several samples, as the rows of a table.
      type: object
      additionalProperties: false
      required: [data, group_by]
      properties:
        data: {$ref: "#/components/schemas/Table"}
        group_by: {$ref: "#/components/schemas/GroupColumn"}
        samples: {$ref: "#/components/schemas/Samples"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/SuccessLabel"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        baseline: {$ref: "#/components/schemas/Baseline"}
        paired: {$ref: "#/components/schemas/Paired"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    PairsFitRequest:
      description: Two paired samples, as counts. The groups are named `first` and `second`.
      type: object
      additionalProperties: false
      required: [pairs]
      properties:
        pairs: {$ref: "#/components/schemas/Pairs"}
        baseline: {$ref: "#/components/schemas/Baseline"}
        paired: {$ref: "#/components/schemas/Paired"}
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        method: {$ref: "#/components/schemas/Method"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        p0: {$ref: "#/components/schemas/NullHypothesis"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    LogisticFitRequest:
      description: A regression. Its outcomes are the column `outcome` of `data`, or `samples` beside it.
      type: object
      additionalProperties: false
      required: [model, data]
      properties:
        model: {type: string, const: logistic}
        data: {$ref: "#/components/schemas/Table"}
        samples: {$ref: "#/components/schemas/Samples"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/SuccessLabel"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        features: {$ref: "#/components/schemas/Features"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        penalty: {$ref: "#/components/schemas/Penalty"}
        predict: {$ref: "#/components/schemas/Table"}
        level: {$ref: "#/components/schemas/Level"}
        pretty: {$ref: "#/components/schemas/Pretty"}
    CurveRequest:
      description: One sample, and `p` or `grid`. With neither, 201 points span the peak of the likelihood.
      type: object
      additionalProperties: false
      properties:
        samples: {$ref: "#/components/schemas/Samples"}
        successes: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        data: {$ref: "#/components/schemas/Table"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/SuccessLabel"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        model: {type: string, const: bernoulli}
        p:
          oneOf: [{$ref: "#/components/schemas/Probability"}, {$ref: "#/components/schemas/Probabilities"}]
        grid: {$ref: "#/components/schemas/Grid"}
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
        data: {$ref: "#/components/schemas/Table"}
        samples: {$ref: "#/components/schemas/Samples"}
        outcome: {$ref: "#/components/schemas/OutcomeColumn"}
        success: {$ref: "#/components/schemas/SuccessLabel"}
        trials_column: {$ref: "#/components/schemas/TrialsColumn"}
        features: {$ref: "#/components/schemas/Features"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        coefficients: {$ref: "#/components/schemas/TermValues"}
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
      required: [model, level, alternative, trials, successes, missing, p_hat, std_error, log_likelihood, wald,
                 interval, diagnostics, warnings]
      properties:
        model: {type: string, const: bernoulli}
        level: {$ref: "#/components/schemas/Level"}
        alternative: {$ref: "#/components/schemas/Alternative"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/Probability"}
        std_error: {type: [number, "null"], description: Null on the boundary.}
        log_likelihood: {type: number, maximum: 0}
        wald: {$ref: "#/components/schemas/Wald"}
        interval: {$ref: "#/components/schemas/Interval"}
        test: {$ref: "#/components/schemas/Test"}
        diagnostics: {$ref: "#/components/schemas/Diagnostics"}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Wald:
      description: The interval from the curvature of the log-likelihood. Null with no successes or no failures.
      type: [object, "null"]
      additionalProperties: false
      required: [lower, upper, clipped, coverage]
      properties:
        lower: {$ref: "#/components/schemas/Probability"}
        upper: {$ref: "#/components/schemas/Probability"}
        clipped: {type: boolean, description: "Whether a bound was moved into [0, 1]."}
        coverage: {$ref: "#/components/schemas/Probability", description: "Its exact coverage, were p equal to p_hat."}
    Interval:
      description: The interval to quote.
      type: object
      additionalProperties: false
      required: [method, lower, upper]
      properties:
        method: {$ref: "#/components/schemas/Method"}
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
        p_value_minlike:
          $ref: "#/components/schemas/Probability"
          description: For the two-sided `exact` only, the figure of R's binom.test and SciPy's binomtest.
        log_p_value_minlike: {$ref: "#/components/schemas/ExtendedNumber"}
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
          description: The Wald-Wolfowitz test of independence. Null where the order is unknown or the data constant.
          type: [object, "null"]
          additionalProperties: false
          required: [count, expected, z, p_value, log_p_value]
          properties:
            count: {$ref: "#/components/schemas/Count"}
            expected: {type: number}
            z: {type: [number, "null"]}
            p_value: {$ref: "#/components/schemas/Probability"}
            log_p_value: {type: number, maximum: 0}
        drift:
          description: The Cochran-Armitage test of a trend over position. Null where `runs` is.
          type: [object, "null"]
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
        baseline: {type: [string, "null"], description: Null where there is none to compare with.}
        paired: {type: boolean}
        missing: {$ref: "#/components/schemas/Count", description: "Of all groups, and the rows that have no group."}
        groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
        homogeneity:
          description: Pearson's test that all groups share one p. Null for one group, for pairs and for `anytime`.
          type: [object, "null"]
          additionalProperties: false
          required: [statistic, df, p_value, log_p_value]
          properties:
            statistic: {type: number, minimum: 0}
            df: {type: integer}
            p_value: {$ref: "#/components/schemas/Probability"}
            log_p_value: {type: number, maximum: 0}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
        warnings: {$ref: "#/components/schemas/Warnings"}
    Group:
      description: One group, fitted as a sample on its own.
      type: object
      additionalProperties: false
      required: [name, trials, successes, missing, p_hat, std_error, log_likelihood, wald, interval, diagnostics]
      properties:
        name: {type: string}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        p_hat: {$ref: "#/components/schemas/Probability"}
        std_error: {type: [number, "null"], description: Null on the boundary.}
        log_likelihood: {type: number, maximum: 0}
        wald: {$ref: "#/components/schemas/Wald"}
        interval: {$ref: "#/components/schemas/Interval"}
        test: {$ref: "#/components/schemas/Test"}
        diagnostics: {$ref: "#/components/schemas/Diagnostics"}
    Comparison:
      description: A group against the baseline. With `anytime` its p-values are null.
      type: object
      additionalProperties: false
      required: [group, baseline, method, difference, ratio, p_value, log_p_value, p_value_holm,
                 log_p_value_holm, p_value_exact, log_p_value_exact]
      properties:
        group: {type: string}
        baseline: {type: string}
        method: {type: string, enum: [miettinen-nurminen, tango, anytime]}
        pairs: {$ref: "#/components/schemas/Pairs", description: The pairs that were compared. Only for paired groups.}
        difference:
          description: The group's p minus the baseline's.
          type: object
          additionalProperties: false
          required: [estimate, lower, upper]
          properties:
            estimate: {type: number, minimum: -1, maximum: 1}
            lower: {type: number, minimum: -1, maximum: 1}
            upper: {type: number, minimum: -1, maximum: 1}
        ratio:
          description: The group's p over the baseline's. Null for `tango`.
          oneOf: [{$ref: "#/components/schemas/Ratio"}, {type: "null"}]
        p_value: {$ref: "#/components/schemas/MaybeProbability", description: Of the test that the intervals invert.}
        log_p_value: {type: [number, "null"], maximum: 0}
        p_value_holm: {$ref: "#/components/schemas/MaybeProbability", description: Adjusted for all the comparisons.}
        log_p_value_holm: {type: [number, "null"], maximum: 0}
        p_value_exact: {$ref: "#/components/schemas/MaybeProbability", description: "Fisher's, or McNemar's for pairs."}
        log_p_value_exact: {type: [number, "null"], maximum: 0}
    Ratio:
      type: object
      additionalProperties: false
      required: [estimate, lower, upper]
      properties:
        estimate: {$ref: "#/components/schemas/MaybeNumber"}
        lower: {$ref: "#/components/schemas/MaybeNumber"}
        upper: {$ref: "#/components/schemas/MaybeNumber"}

    # ---- Replies: regression ----

    LogisticFit:
      type: object
      additionalProperties: false
      required: [model, rows, missing, trials, successes, intercept, level, penalty, coefficients, covariance,
                 log_likelihood, cross_entropy, deviance, null_deviance, aic, diagnostics, warnings]
      properties:
        model: {type: string, const: logistic}
        rows: {$ref: "#/components/schemas/Count"}
        missing: {$ref: "#/components/schemas/Count"}
        trials: {$ref: "#/components/schemas/Count"}
        successes: {$ref: "#/components/schemas/Count"}
        intercept: {$ref: "#/components/schemas/Intercept"}
        level: {$ref: "#/components/schemas/Level"}
        penalty: {$ref: "#/components/schemas/Penalty"}
        coefficients: {type: array, items: {$ref: "#/components/schemas/Coefficient"}}
        covariance: {$ref: "#/components/schemas/TermMatrix", description: The inverse of the negative Hessian.}
        log_likelihood: {type: number}
        penalized_log_likelihood: {type: number, description: "With `firth`: what was maximised."}
        cross_entropy: {type: number}
        deviance: {type: number}
        null_deviance: {type: number}
        aic: {type: number}
        predictions:
          description: One a row of `predict`; nulls for a row with a missing value.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [p_hat, lower, upper]
            properties:
              p_hat: {$ref: "#/components/schemas/MaybeProbability"}
              lower: {$ref: "#/components/schemas/MaybeProbability"}
              upper: {$ref: "#/components/schemas/MaybeProbability"}
        diagnostics:
          type: object
          additionalProperties: false
          required: [iterations, max_abs_score, condition_number, auc, brier]
          properties:
            iterations: {type: integer}
            max_abs_score: {type: number}
            condition_number: {$ref: "#/components/schemas/MaybeNumber"}
            auc: {$ref: "#/components/schemas/MaybeProbability"}
            brier: {$ref: "#/components/schemas/Probability"}
        warnings: {$ref: "#/components/schemas/Warnings"}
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
        p_value: {$ref: "#/components/schemas/MaybeProbability"}
        log_p_value: {type: [number, "null"], maximum: 0}
        lower: {$ref: "#/components/schemas/MaybeNumber"}
        upper: {$ref: "#/components/schemas/MaybeNumber"}
        odds_ratio: {$ref: "#/components/schemas/Ratio"}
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
      description: "`log_likelihood`, `score` and `hessian` add up over shards of a data set."
      type: object
      additionalProperties: false
      required: [model, rows, missing, trials, successes, intercept, terms, coefficients, log_likelihood,
                 cross_entropy, brier, score, hessian, warnings]
      properties:
        model: {type: string, const: logistic}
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
        theory:
          type: object
          additionalProperties: false
          required: [mean, variance, share_at_p]
          properties:
            mean: {$ref: "#/components/schemas/Probability"}
            variance: {type: number, minimum: 0}
            share_at_p: {$ref: "#/components/schemas/Probability"}
        histogram:
          type: array
          maxItems: 200
          items:
            description: The estimates from `from` to `to`, both included.
            type: object
            additionalProperties: false
            required: [from, to, count, expected]
            properties:
              from: {$ref: "#/components/schemas/Probability"}
              to: {$ref: "#/components/schemas/Probability"}
              count: {$ref: "#/components/schemas/Count"}
              expected: {type: number, minimum: 0}
        coverage:
          description: How often each interval holds p.
          type: object
          additionalProperties: false
          required: [wald, interval]
          properties:
            wald:
              type: object
              additionalProperties: false
              required: [simulated, exact]
              properties:
                simulated: {$ref: "#/components/schemas/Probability"}
                exact: {$ref: "#/components/schemas/Probability"}
            interval:
              type: object
              additionalProperties: false
              required: [method, simulated, exact]
              properties:
                method: {$ref: "#/components/schemas/Method"}
                simulated: {$ref: "#/components/schemas/Probability"}
                exact: {$ref: "#/components/schemas/Probability"}
        estimates: {type: array, items: {$ref: "#/components/schemas/Probability"}}
        samples:
          description: Row i has the mean `estimates[i]`.
          type: array
          items: {type: array, items: {type: integer, enum: [0, 1]}}
        warnings: {$ref: "#/components/schemas/Warnings"}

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
        - small_expected_counts
        - exact_test_skipped
        - collinear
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
        pointer: {type: string, description: A JSON Pointer to the field or element at fault.}
        offset: {type: integer, description: "The byte of a JSON body at fault, counted from 0."}
        line: {type: integer, description: "The line of a CSV body at fault, counted from 1."}
        terms: {type: array, items: {type: string}, description: "For `separation`, the terms with no finite estimate."}
        columns:
          type: array
          items: {type: string}
          description: Where `outcome` is missing, the columns it may name.
    ProblemCode:
      type: string
      enum:
        - malformed_body # 400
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
