<script setup lang="ts">
import { Rocket } from '@lucide/vue'
import { useRouter } from 'vue-router'
import { t } from '../app/i18n'
import { draft, emptyDraft } from '../submit/draft'

const router = useRouter()

async function tryExample(): Promise<void> {
  const command =
    'echo "Hello from $LABYARD_NODE"\nfor step in 1 2 3 4 5; do sleep 1; echo "step $step of 5"; done'
  draft.value = { ...emptyDraft(), command, name: t('overview.exampleName'), cpus: '0.1', memory: '64M' }
  await router.push('/submit')
}
</script>

<template>
  <div class="banner">
    <Rocket />
    <span class="grow">{{ t('overview.firstJobLead') }}</span>
    <button class="primary" @click="tryExample">{{ t('overview.firstJob') }}</button>
  </div>
</template>
