"""Pictures of attribute grammars."""
