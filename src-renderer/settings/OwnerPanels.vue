<script setup lang="ts">
import { ref, watch } from 'vue'
import { KEEP_AWAKE_CHOICES } from '../../src-main/model/settings'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import ActionForm from '../parts/ActionForm.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import TextField from '../parts/TextField.vue'
import JoinForm from '../station/JoinForm.vue'
import StationPanel from '../station/StationPanel.vue'

const { status, ownName, station } = useStanding()
const { data: settings } = useLive('settings.get', ['settings'])
const [renaming, choosing] = [useAction(), useAction()]
const adminName = ref('')
watch(ownName, (name) => (adminName.value = name), { immediate: true })
</script>

<template>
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
      <button :disabled="adminName === ownName">{{ t('app.save') }}</button>
    </TextField>
  </ActionForm>
  <StationPanel />
  <JoinForm v-if="status?.nodes === 0 && !status.hasJobs" class="panel narrow" />
  <section
    v-if="settings && !station"
    class="panel stack narrow"
    role="radiogroup"
    :aria-label="t('settings.keepAwake')"
  >
    <h2>{{ t('settings.keepAwake') }}</h2>
    <p class="muted">{{ t('settings.keepAwakeLead') }}</p>
    <label v-for="keepAwake in KEEP_AWAKE_CHOICES" :key="keepAwake" class="choice">
      <input
        type="radio"
        name="keepAwake"
        :checked="settings.keepAwake === keepAwake"
        @change="choosing.run(() => lab.call('settings.update', { keepAwake }))"
      />
      {{ t(`settings.awakeChoices.${keepAwake}`) }}
    </label>
    <ProblemNote :problem="choosing.problem" />
  </section>
</template>
