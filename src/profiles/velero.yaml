# Velero. It follows the conventions, but a storage location that is Unavailable has failed, and is not on its way.
name: velero
resources:
  - group: velero.io
    kind: BackupStorageLocation
    plural: backupstoragelocations
    reconcile:
      failed: >-
        self.status.?phase.orValue('') != 'Unavailable' ? null :
        {'type': 'phase', 'status': 'Unavailable', 'message': self.status.?message.orValue('')}

  - {group: velero.io, kind: Backup, plural: backups}
  - {group: velero.io, kind: BackupRepository, plural: backuprepositories}
  - {group: velero.io, kind: Restore, plural: restores}
  - {group: velero.io, kind: Schedule, plural: schedules}
