<script setup lang="ts">
import { ref } from 'vue'
import logo from '../../resources/icon.svg'
import DemoOffer from '../demo/DemoOffer.vue'
import ActionForm from '../parts/ActionForm.vue'
import TextField from '../parts/TextField.vue'
import JoinForm from '../station/JoinForm.vue'
import { useAction } from './action'
import { t } from './i18n'
import { lab } from './lab'

const props = defineProps<{ suggestion: string }>()
const adminName = ref(props.suggestion)
const action = useAction()
</script>

<template>
  <main class="panel stack">
    <img :src="logo" alt="" />
    <h1>{{ t('welcome.title') }}</h1>
    <p class="muted">{{ t('welcome.lead') }}</p>
    <div class="columns">
      <ActionForm :action="action" :work="() => lab.call('settings.update', { adminName })">
        <h2>{{ t('welcome.start') }}</h2>
        <TextField
          v-model="adminName"
          name="adminName"
          :label="t('settings.name')"
          :hint="t('settings.nameHint')"
          autofocus
        />
        <template #buttons>
          <button class="primary">{{ t('welcome.continue') }}</button>
        </template>
      </ActionForm>
      <JoinForm />
    </div>
    <DemoOffer class="offer" />
  </main>
</template>

<style scoped>
main {
  width: 780px;
  margin: 12vh auto 20px;
  padding: 28px;
}
img {
  width: 48px;
}
.columns {
  gap: 28px;
  margin-top: 12px;
}
.columns > :last-child {
  padding-left: 28px;
  border-left: 1px solid var(--line);
}
.offer {
  margin-top: 8px;
  padding-top: 18px;
  border-top: 1px solid var(--line);
}
</style>
