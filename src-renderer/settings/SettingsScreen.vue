<script setup lang="ts">
import { t } from '../app/i18n'
import { useStanding } from '../app/standing'
import EnrolmentPanel from '../enrolment/EnrolmentPanel.vue'
import MembershipPanel from '../station/MembershipPanel.vue'
import AlertsPanel from './AlertsPanel.vue'
import AuditLog from './AuditLog.vue'
import BackupsPanel from './BackupsPanel.vue'
import DiagnosticsPanel from './DiagnosticsPanel.vue'
import OwnerPanels from './OwnerPanels.vue'
import RetentionPanel from './RetentionPanel.vue'

const { status, station, isAdmin, isOwner } = useStanding()
</script>

<template>
  <h1>{{ t('settings.title') }}</h1>
  <OwnerPanels v-if="isOwner" />
  <template v-else>
    <MembershipPanel />
    <EnrolmentPanel />
  </template>
  <template v-if="isAdmin">
    <RetentionPanel />
    <AlertsPanel />
    <BackupsPanel />
    <DiagnosticsPanel />
    <section v-if="!status?.isDemo" class="panel stack narrow">
      <h2>{{ station ? t('settings.dataFolderOn', { node: station.node }) : t('settings.dataFolder') }}</h2>
      <p class="code">{{ status?.dataFolder }}</p>
    </section>
    <AuditLog />
  </template>
</template>
