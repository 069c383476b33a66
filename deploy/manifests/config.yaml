# kubegap's configuration: see docs/configuration.md, which says what changes need new rules or a new role.
labels: []
