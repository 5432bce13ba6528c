<script setup lang="ts">
import { ref, watch } from 'vue'
import { KEEP_AWAKE_CHOICES } from '../../src-main/model/settings'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import TextField from '../parts/TextField.vue'
import AlertsPanel from './AlertsPanel.vue'
import AuditLog from './AuditLog.vue'
import BackupsPanel from './BackupsPanel.vue'
import DiagnosticsPanel from './DiagnosticsPanel.vue'
import RetentionPanel from './RetentionPanel.vue'

const { data: settings } = useLive('settings.get', ['settings'])
const { data: status } = useLive('lab.status', [])
const renaming = useAction()
const adminName = ref('')
watch(
  () => settings.value?.adminName,
  (name = '') => (adminName.value = name),
)
</script>

<template>
  <h1>{{ t('settings.title') }}</h1>
  <template v-if="settings">
    <ActionForm
      :action="renaming"
      :work="() => lab.call('settings.update', { adminName })"
      class="panel narrow"
    >
      <TextField
        v-model="adminName"
        name="adminName"
        :label="t('settings.name')"
        :hint="t('settings.nameHint')"
      >
        <button :disabled="adminName === settings.adminName">{{ t('app.save') }}</button>
      </TextField>
    </ActionForm>
    <section class="panel stack narrow" role="radiogroup" :aria-label="t('settings.keepAwake')">
      <h2>{{ t('settings.keepAwake') }}</h2>
      <p class="muted">{{ t('settings.keepAwakeLead') }}</p>
      <label v-for="keepAwake in KEEP_AWAKE_CHOICES" :key="keepAwake" class="choice">
        <input
          type="radio"
          name="keepAwake"
          :checked="settings.keepAwake === keepAwake"
          @change="lab.call('settings.update', { keepAwake })"
        />
        {{ t(`settings.awakeChoices.${keepAwake}`) }}
      </label>
    </section>
    <RetentionPanel />
    <AlertsPanel />
    <BackupsPanel />
    <DiagnosticsPanel />
    <section class="panel stack narrow">
      <h2>{{ t('settings.dataFolder') }}</h2>
      <p class="code">{{ status?.dataFolder }}</p>
    </section>
    <AuditLog />
  </template>
</template>
