TABLES = """
"""
