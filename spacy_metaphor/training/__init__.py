"""Training, distillation, export, adaptation and experiments."""
