# By the verdict that they get. Each is a Widget at generation 2, unless it says otherwise.
Failed:
  an error as the reason: {status: {conditions: [{type: Ready, status: "False", reason: InstallFailed}]}}
  an error only in the message: {status: {conditions: [{type: Ready, status: "False", reason: Helm, message: cannot pull the chart}]}}
  an error as the severity: {status: {conditions: [{type: Ready, status: "False", reason: Bucket, severity: Error}]}}
  a fault that is true: {status: {conditions: [{type: Available, status: "True"}, {type: Degraded, status: "True"}]}}
  a fault with no status: {status: {conditions: [{type: ComparisonError, message: no such path}]}}
  a status that is a boolean: {status: {conditions: [{type: HasErrors, status: true}]}}
  a change that fails behind what is ready: {status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError}]}}
  a refusal with no reason: {status: {conditions: [{type: Accepted, status: "False"}]}}
  a step that failed: {status: {conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}
  NotReady the other way round: {status: {conditions: [{type: NotReady, status: "True", reason: TimeoutException}]}}
  a nested refusal: {status: {parents: [{conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]}]}}
  a nested fault beside a good whole: {status: {conditions: [{type: Programmed, status: "True"}], listeners: [{conditions: [{type: Conflicted, status: "True"}]}]}}
  a current condition in a status that lags: {status: {observedGeneration: 1, conditions: [{type: Ready, status: "False", reason: BuildFailed, observedGeneration: 2}]}}
  a status that always lags: {metadata: {managedFields: [{manager: op, fieldsV1: {"f:status": {}}}]}, status: {observedGeneration: 1, phase: Failed}}
  a phase: {status: {phase: Failed}}
  a state under another name: {status: {syncStatus: CREATE_ERROR}}
  a nested state: {status: {reports: {edge: {state: Rejected}}}}
  a part's health: {status: {phase: Ready, store: {health: HEALTH_ERR}}}
  an error field: {status: {errorMessage: no route to host}}
  a list of errors: {status: {validationErrors: [no such location]}}
  a schedule of runs: {kind: Backup, spec: {schedule: "@daily"}, status: {phase: Failed}}
  a pause that is off: {metadata: {annotations: {a.test/paused: "false"}}, spec: {suspend: false}, status: {phase: Failed}}
  a part that has stopped: {status: {conditions: [{type: ProvisionFailed, status: "True"}, {type: ProvisionStopped, status: "True"}]}}
  a dependency that does not exist: {status: {conditions: [{type: Ready, status: "False", reason: DependencyNotFound}]}}

NotReady:
  being created: {status: {conditions: [{type: Ready, status: "False", reason: Creating}]}}
  a step that is only informative: {status: {conditions: [{type: Ready, status: "False", reason: NodeNotFound, severity: Info}]}}
  a goal with no summary: {status: {conditions: [{type: AllReplicasReady, status: "False"}]}}
  a waiting phase: {status: {phase: Provisioning}}
  a flag: {status: {healthy: false}}
  a flag in quotes: {status: {ready: "False"}}
  an unhealthy part of what runs: {status: {phase: Running, conditions: [{type: WorkersHealthy, status: "False"}]}}
  a warning: {status: {state: Warning}}

Undecided:
  not yet known: {status: {conditions: [{type: Ready, status: Unknown, reason: Deploying}]}}

RunFailed:
  by its kind: {kind: Backup, status: {phase: PartiallyFailed}}
  by its condition: {status: {conditions: [{type: Succeeded, status: "False", reason: Timeout}]}}
  by its end: {status: {phase: Error, finishedAt: "2025-01-01T00:00:00Z"}}

silent:
  no status: {}
  a status of other shapes: {spec: 3, status: {conditions: {Ready: false}, phase: 7, error: {}, errors: 2, parents: [1, null]}}
  ready: {status: {conditions: [{type: Ready, status: "True"}]}}
  false when all is well: {status: {conditions: [{type: Paused, status: "False"}, {type: ScalingUp, status: "False"}, {type: Deleting, status: "False"}, {type: UpgradeAvailable, status: "False"}, {type: Degraded, status: "False", reason: Failure}]}}
  true when all is well: {status: {conditions: [{type: NoErrors, status: "True"}, {type: FailureDomainsReady, status: "True"}]}}
  outranked by Ready: {status: {phase: failure, conditions: [{type: Ready, status: "True"}, {type: Probed, status: "False", reason: ProbeFailed}]}}
  a fault from before it was ready: {status: {conditions: [{type: Error, status: "True", lastTransitionTime: "2025-01-01T00:00:00Z"}, {type: Ready, status: "True", lastTransitionTime: "2025-01-02T00:00:00Z"}]}}
  a log whose last entry is good: {status: {conditions: [{type: Failure, status: "True"}, {type: Failure, status: "False"}]}}
  a phase that it has left: {status: {state: ready, conditions: [{type: error, status: "True"}]}}
  a stale condition: {status: {conditions: [{type: Ready, status: "False", reason: Failed, observedGeneration: 1}]}}
  a stale status: {status: {observedGeneration: 1, phase: Failed, conditions: [{type: Ready, status: "False"}]}}
  suspended: {spec: {suspend: true}, status: {phase: Failed}}
  halted: {spec: {runStrategy: Halted}, status: {ready: false}}
  at zero: {spec: {replicas: 0}, status: {conditions: [{type: Available, status: "False"}]}}
  paused by an annotation: {metadata: {annotations: {a.test/paused: ""}}, status: {phase: Failed}}
  paused by a condition: {status: {conditions: [{type: ReconciliationPaused, status: "True"}, {type: Ready, status: "False", reason: Failed}]}}
  idle by its reason: {status: {conditions: [{type: Ready, status: "False", reason: NoTraffic}]}}
  stopped by its phase: {status: {printableStatus: Stopped, conditions: [{type: Ready, status: "False"}]}}
  finished: {status: {phase: Succeeded, conditions: [{type: Ready, status: "False"}]}}
  waiting for another object: {status: {conditions: [{type: Ready, status: "False", reason: DependencyNotReady}]}}
  a failed step of a good whole: {status: {phase: Running, backupStatus: Failed, nodes: {a: {phase: Failed}}}}
  the past: {status: {lastError: refused, lastRun: {state: failed}, history: [{state: Failed}]}}
  a run in its queue: {kind: PipelineRun, status: {conditions: [{type: Succeeded, status: Unknown, reason: Pending}]}}
  a run that was cancelled: {kind: PipelineRun, status: {conditions: [{type: Succeeded, status: "False", reason: Cancelled}]}}
  not a custom resource: {apiVersion: networking.k8s.io/v1, status: {phase: Failed}}
