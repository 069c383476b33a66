mutes:
  - {name: mesh, reason: moves to the new mesh, until: 2027-08-01}
  - {name: ledger, until: 2027-06-01}
