<script setup lang="ts">
import { computed } from 'vue'
import QuestionDialog from './QuestionDialog.vue'
import { useArrivals } from './arrivals'

const { arrivals, shown } = useArrivals()
const questions = computed(() => shown.value.asking.flatMap(({ question }) => question ?? []))
</script>

<template>
  <QuestionDialog
    v-if="questions[0]"
    :key="shown.asking[0]?.ticket + JSON.stringify(questions[0])"
    :question="questions[0]"
    :more="questions.slice(1)"
    :is-one-of-many="shown.all.length > 1"
    @answer="(text, choices) => arrivals.answer(shown.asking, text, choices)"
    @stop="arrivals.stop()"
  />
</template>
